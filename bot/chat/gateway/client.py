"""The Discord client, and which of the bot's servers it serves."""

from dataclasses import dataclass
from typing import Any

import discord

from bot.host.processes import Processes


@dataclass(frozen=True)
class Placement:
    """Which of the bot's servers this process serves, and where its commands go."""

    shard_count: int | None = None
    shard_ids: tuple[int, ...] | None = None
    dev_guild_id: int | None = None

    @property
    def share(self) -> float:
        return len(self.shard_ids) / self.shard_count if self.shard_ids and self.shard_count else 1


def discord_time() -> float:
    return discord.utils.utcnow().timestamp()


class Client(discord.AutoShardedClient):
    def __init__(self, placement: Placement, processes: Processes) -> None:
        # The bot has no voice, so the library's warnings about it would only mislead.
        discord.VoiceClient.warn_nacl = discord.VoiceClient.warn_dave = False
        shards: dict[str, Any] = {"shard_count": placement.shard_count}
        if placement.shard_ids:
            shards["shard_ids"] = list(placement.shard_ids)
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            **shards,
        )
        self._processes = processes if placement.shard_ids else None

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Processes that share a bot book their turns to identify through the database."""
        if self._processes:
            return await self._processes.wait_to_identify(self.application_id)
        return await super().before_identify_hook(shard_id, initial=initial)
