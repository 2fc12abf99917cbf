"""The Discord client, and which of the bot's servers it serves."""

import asyncio
from collections.abc import Coroutine
from dataclasses import dataclass
from typing import Any

import discord
import yarl

from bot.chat.gateway.identifies import Identifies
from bot.chat.gateway.shard import ShardConnection
from bot.chat.sending.rate_limits import RateLimits
from bot.host.runtime.process_notes import Processes
from bot.host.runtime.tasks import Tasks


@dataclass(frozen=True)
class Placement:
    """Which of the bot's servers this process serves, and where its commands go."""

    shard_count: int | None = None
    shard_ids: tuple[int, ...] | None = None
    dev_guild_id: int | None = None

    @property
    def fraction(self) -> float:
        """This process's part of the bot's shards, and so of its request limit."""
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
        self.rate_limits = RateLimits()
        super().__init__(
            intents=discord.Intents(guilds=True),
            allowed_mentions=discord.AllowedMentions.none(),
            max_messages=None,
            http_trace=self.rate_limits.trace,
            **shards,
        )
        self._processes = processes if placement.shard_ids else None
        self._identifies = Identifies(self)
        self._advised_gateway: yarl.URL | None = None
        self._connections: dict[int, ShardConnection] = {}
        self._shard_tasks: list[asyncio.Task[None]] = []
        self._background = Tasks()

    @property
    def own_shards(self) -> set[int]:
        return set(self.shard_ids or range(self.shard_count or 1))

    async def answers(self, shard_id: int) -> bool:
        """Whether the shard's connection is alive now. SimCord has none to ask."""
        return not self._connections or await self._connections[shard_id].answers()

    def until_closed(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """For work that is not worth waiting for when the bot stops."""
        return self._background.spawn(work)

    async def count_shards(self, own_gateway: bool) -> None:
        self.shard_count, address = await self._identifies.advice()
        self._advised_gateway = None if own_gateway else yarl.URL(address)

    async def connect(self, *, reconnect: bool = True) -> None:
        await self.launch_shards()
        try:
            ended, _ = await asyncio.wait(self._shard_tasks, return_when=asyncio.FIRST_COMPLETED)
        finally:
            await self._disconnect()
        for task in ended:
            if not task.cancelled():
                task.result()

    async def launch_shard(
        self, gateway: yarl.URL, shard_id: int, *, initial: bool = False
    ) -> None:
        gateway = self._advised_gateway or gateway
        self._connections[shard_id] = ShardConnection(self, shard_id, gateway, self._identifies)
        self._shard_tasks.append(asyncio.create_task(self._connections[shard_id].run()))

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Processes that share a bot book their turns to identify through the database."""
        if self._processes:
            await self._processes.wait_to_identify(self.application_id)

    async def close(self) -> None:
        await self._disconnect()
        await self._background.finish(0)
        await super().close()

    async def _disconnect(self) -> None:
        for task in self._shard_tasks:
            if not task.cancelling():
                task.cancel()
        await asyncio.gather(*self._shard_tasks, return_exceptions=True)
