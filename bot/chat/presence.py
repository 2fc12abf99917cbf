"""Which servers can hear the bot. Clocks run only for those, and only a removal counts as one."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable

import discord

from bot.chat.pulse import Pulse
from bot.host.departures import Departures
from bot.host.host import Host
from bot.host.timers import RETRY_AFTER, Timers
from storage.model.scope import Shard, covers

log = logging.getLogger(__name__)


class Presence:
    def __init__(self, client: discord.AutoShardedClient, host: Host, share: float) -> None:
        self._client = client
        self._host = host
        self._pulse = Pulse(client, host.tasks)
        self._up: set[int] = set()
        self._drops = Counter[int]()
        self._shard_heard_at: dict[int, float] = {}
        self._guild_heard_at: dict[int, float] = {}
        self.timers = Timers(
            host.matches, host.store.clocks, host.tasks, host.now, self._reachable, share
        )
        self._departures = Departures(host.store.erasure, host.tasks, host.now, self._purged)

    @property
    def connected(self) -> bool:
        return bool(self._up) and self._up >= self._client.shards.keys()

    async def shard_up(self, shard_id: int) -> None:
        shard, drops = self._shard(shard_id), self._drops[shard_id]

        async def take_up() -> None:
            heard_at = self._shard_heard_at.get(shard_id)
            if heard_at is None:
                heard_at = float(await self._host.store.notes.get(_stop_note(shard)) or 0)
            await self.timers.resume(shard, heard_at)

        await _until_stored(take_up)
        if drops != self._drops[shard_id]:
            return
        self._up.add(shard_id)
        self._shard_heard_at.pop(shard_id, None)
        log.info("Shard %s of %s is ready", shard.id, shard.count)
        for guild_id in [each for each in self._guild_heard_at if covers(shard, each)]:
            await self.guild_back(guild_id)
        await _until_stored(lambda: self._reconcile_servers(shard))

    def shard_down(self, shard_id: int) -> None:
        self._drops[shard_id] += 1
        if shard_id in self._up:
            self._up.remove(shard_id)
            self._shard_heard_at[shard_id] = self._host.now()
            self._departures.suspend(self._shard(shard_id))

    def guild_away(self, guild_id: int) -> None:
        self._guild_heard_at.setdefault(guild_id, self._host.now())

    async def guild_removed(self, guild_id: int) -> None:
        self.guild_away(guild_id)
        self._host.settings.forget(guild_id)
        await _until_stored(lambda: self._reconcile_servers(guild_id))

    async def guild_back(self, guild_id: int) -> None:
        """Before its shard is up, this is left to `shard_up`, which takes all servers at once."""
        if self._is_up(guild_id) and self._is_available(guild_id):
            heard_at = self._guild_heard_at.setdefault(guild_id, 0)
            await _until_stored(lambda: self._reconcile_servers(guild_id))
            await _until_stored(lambda: self.timers.resume(guild_id, heard_at))
            self._guild_heard_at.pop(guild_id, None)

    async def stop(self) -> None:
        """Note the time, so that the next run knows exactly how much to give back."""
        self.timers.stop()
        for shard_id in sorted(self._up):
            note = _stop_note(self._shard(shard_id))
            await self._host.store.notes.put(note, str(self._host.now()))

    async def _reachable(self, guild_id: int) -> bool:
        if not self._is_up(guild_id) or not self._is_available(guild_id):
            return False
        shard_id = self._shard_of(guild_id)
        if not await self._pulse.answers(shard_id):
            self.shard_down(shard_id)
        return self._is_up(guild_id) and guild_id not in self._guild_heard_at

    async def _reconcile_servers(self, scope: Shard | int) -> None:
        assert self._client.application_id is not None
        guilds = (
            self._client.guilds if isinstance(scope, Shard) else [self._client.get_guild(scope)]
        )
        present = {guild.id for guild in guilds if guild}
        await self._departures.reconcile_servers(scope, self._client.application_id, present)

    def _purged(self, guild_id: int) -> None:
        self._guild_heard_at.pop(guild_id, None)
        self._host.settings.forget(guild_id)
        self._host.matches.forget()

    def _is_available(self, guild_id: int) -> bool:
        guild = self._client.get_guild(guild_id)
        return guild is not None and not guild.unavailable

    def _is_up(self, guild_id: int) -> bool:
        return self._shard_of(guild_id) in self._up

    def _shard_of(self, guild_id: int) -> int:
        return Shard.of(guild_id, self._client.shard_count or 1).id

    def _shard(self, shard_id: int) -> Shard:
        return Shard(shard_id, self._client.shard_count or 1)


def _stop_note(shard: Shard) -> str:
    return f"stopped:{shard.id}/{shard.count}"


async def _until_stored(work: Callable[[], Awaitable[None]]) -> None:
    """Discord will not say it again, so a database that is away must be waited for."""
    while True:
        try:
            return await work()
        except Exception:
            log.exception("The database is not answering; trying again in %s s", RETRY_AFTER)
            await asyncio.sleep(RETRY_AFTER)
