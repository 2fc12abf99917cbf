"""The Discord client: it hands each event to the part whose business it is."""

import asyncio
import logging
from dataclasses import dataclass
from typing import Any

import discord

from bot.chat import clicks, commands, permissions
from bot.chat.cards.painter import Painter
from bot.chat.channel import Channels
from bot.chat.delivery import Delivery
from bot.chat.moderation_log import ModerationLog
from bot.chat.presence import Presence
from bot.chat.reception import Reception, Served
from bot.chat.replays import Replays
from bot.chat.tree import Tree
from bot.host.host import Host
from engine.observers import Observers

log = logging.getLogger(__name__)

IDENTIFY_GAP = 5.5
# Inside the ten seconds that Docker waits before it kills.
STOP_PATIENCE = 7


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
    def __init__(self, host: Host, placement: Placement) -> None:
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
        self.host = host
        self.placement = placement
        self.served = Observers[Served]()
        self.painter = Painter()
        self.replays = Replays()
        self.channels = Channels(self, host, placement.share)
        self.delivery = Delivery(host, self.channels, self.painter)
        self.moderation_log = ModerationLog(self, host)
        self.presence = Presence(self, host, placement.share)
        self.reception = Reception(self)
        self.tree = Tree(self)
        for command in commands.ALL:
            self.tree.add_command(command)

    async def setup_hook(self) -> None:
        assert self.application_id is not None
        log.info("Invite the bot with %s", permissions.invite_link(self.application_id))
        self.presence.timers.start()
        if 0 in (self.placement.shard_ids or (0,)):
            await self.tree.publish(self.host.store.notes, self.placement.dev_guild_id)

    async def before_identify_hook(self, shard_id: int | None, *, initial: bool = False) -> None:
        """Processes that share a bot book their turns to identify through the database."""
        if not self.placement.shard_ids:
            return await super().before_identify_hook(shard_id, initial=initial)
        now = self.host.now
        turn = await self.host.store.notes.change(
            f"identify:{self.application_id}",
            lambda last: str(max(now(), float(last or 0) + IDENTIFY_GAP)),
        )
        return await asyncio.sleep(float(turn) - now())

    async def finish(self) -> None:
        """Take nothing new, and see through what is in flight."""
        self.reception.closing = True
        try:
            await self.presence.stop()
        except Exception:
            log.exception("Could not note the time of stopping")
        await self.host.tasks.finish(STOP_PATIENCE)

    async def on_interaction(self, interaction: discord.Interaction[Any]) -> None:
        if interaction.type in clicks.KINDS:
            private = interaction.type is discord.InteractionType.modal_submit
            await self.reception.serve(interaction, clicks.route, private)

    async def on_shard_ready(self, shard_id: int) -> None:
        await self.presence.shard_up(shard_id)

    async def on_shard_resumed(self, shard_id: int) -> None:
        await self.presence.shard_up(shard_id)

    async def on_shard_disconnect(self, shard_id: int) -> None:
        self.presence.shard_down(shard_id)

    async def on_guild_available(self, guild: discord.Guild) -> None:
        await self.presence.guild_back(guild.id)

    async def on_guild_join(self, guild: discord.Guild) -> None:
        await self.presence.guild_back(guild.id)

    async def on_guild_unavailable(self, guild: discord.Guild) -> None:
        self.presence.guild_away(guild.id)

    async def on_guild_remove(self, guild: discord.Guild) -> None:
        await self.presence.guild_removed(guild.id)

    async def on_guild_channel_delete(self, channel: discord.abc.GuildChannel) -> None:
        await self.channels.deleted(channel.guild.id, channel.id)

    async def on_raw_thread_delete(self, thread: discord.RawThreadDeleteEvent) -> None:
        await self.channels.deleted(thread.guild_id, thread.thread_id)
