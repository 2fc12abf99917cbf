"""Which servers the bot can hear. Timers run only for those, and an outage is not a removal."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable

import discord

from bot.chat.gateway.client import Client
from bot.chat.sending.pace import Pace
from bot.host.runtime.scheduler import RETRY_AFTER, Reach
from bot.host.services import Services
from storage.model.scope import Scope, Shard, covers

log = logging.getLogger(__name__)


class Availability:
    def __init__(self, client: Client, services: Services, pace: Pace) -> None:
        self._pace = pace
        self._client = client
        self._services = services
        self._up: set[int] = set()
        self._drops = Counter[int]()
        self._shard_heard_at: dict[int, float] = {}
        self._guild_heard_at: dict[int, float] = {}

    @property
    def connected(self) -> bool:
        return self._up >= self._client.own_shards

    @property
    def servers(self) -> int:
        return len(self._client.guilds)

    def start(self) -> None:
        self._services.scheduler.start(self._reachable)

    async def stop(self) -> None:
        """Note the time, so that the next run knows exactly how much to give back."""
        self._services.scheduler.stop()
        for shard_id in sorted(self._up):
            await self._services.processes.note_stop(self._shard(shard_id))

    async def shard_up(self, shard_id: int) -> None:
        shard, drops = self._shard(shard_id), self._drops[shard_id]

        async def resume_timers() -> None:
            heard_at = self._shard_heard_at.get(shard_id)
            heard_at = heard_at or await self._services.processes.stopped_at(shard)
            await self._services.scheduler.resume(shard, heard_at)

        await _until_stored(resume_timers)
        if drops != self._drops[shard_id]:
            return
        self._up.add(shard_id)
        self._shard_heard_at.pop(shard_id, None)
        log.info("Shard %s of %s is ready", shard.id, shard.count)
        for guild_id in [each for each in self._guild_heard_at if covers(shard, each)]:
            if guild := self._client.get_guild(guild_id):
                await self.guild_back(guild)
        await _until_stored(lambda: self._reconcile_servers(shard))

    async def shard_down(self, shard_id: int) -> None:
        self._drops[shard_id] += 1
        if shard_id in self._up:
            self._up.remove(shard_id)
            self._shard_heard_at[shard_id] = self._services.time.now()

    async def guild_away(self, guild: discord.Guild) -> None:
        self._guild_heard_at.setdefault(guild.id, self._services.time.now())

    async def guild_removed(self, guild: discord.Guild) -> None:
        await self.guild_away(guild)
        self._services.settings.forget(guild.id)
        await _until_stored(lambda: self._reconcile_servers(guild.id))

    async def guild_back(self, guild: discord.Guild) -> None:
        """Does nothing while the shard is down, as `shard_up` then resumes all its servers."""
        if self._is_up(guild.id):
            heard_at = self._guild_heard_at.setdefault(guild.id, 0)
            await _until_stored(lambda: self._reconcile_servers(guild.id))
            await _until_stored(lambda: self._services.scheduler.resume(guild.id, heard_at))
            self._guild_heard_at.pop(guild.id, None)

    async def _reachable(self, guild_id: int) -> Reach:
        # A turn is not timed out while its ping still waits for the rate limit.
        await self._pace.caught_up()
        if self._shard_of(guild_id) in self._up and not self._client.get_guild(guild_id):
            return Reach.NO_BOT_MEMBER
        if self._is_up(guild_id) and not await self._client.answers(self._shard_of(guild_id)):
            await self.shard_down(self._shard_of(guild_id))
        heard = self._is_up(guild_id) and guild_id not in self._guild_heard_at
        return Reach.YES if heard else Reach.NOT_NOW

    async def _reconcile_servers(self, scope: Scope) -> None:
        client = self._client
        assert client.application_id is not None
        guilds = client.guilds if isinstance(scope, Shard) else [client.get_guild(scope)]
        present = {guild.id for guild in guilds if guild}
        await self._services.departures.reconcile_servers(scope, client.application_id, present)

    def _is_up(self, guild_id: int) -> bool:
        guild = self._client.get_guild(guild_id)
        return self._shard_of(guild_id) in self._up and guild is not None and not guild.unavailable

    def _shard_of(self, guild_id: int) -> int:
        return Shard.of(guild_id, self._client.shard_count or 1).id

    def _shard(self, shard_id: int) -> Shard:
        return Shard(shard_id, self._client.shard_count or 1)


async def _until_stored(work: Callable[[], Awaitable[None]]) -> None:
    """Discord sends each of these events only once, so this retries until the database answers."""
    while True:
        try:
            return await work()
        except Exception:
            log.exception("The database is not answering; trying again in %s s", RETRY_AFTER)
            await asyncio.sleep(RETRY_AFTER)
