"""Which servers the bot can hear. Timers run only for those, and an outage is not a removal."""

import asyncio
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord

from bot.chat.gateway.client import Client
from bot.chat.sending.pace import Pace
from bot.chat.sending.rate_limits import Outage
from bot.chat.sending.trouble import BRIEF, TROUBLE, in_time
from bot.host.runtime.scheduler import RETRY_AFTER, Reach
from bot.host.services import Services
from storage.model.scope import Scope, Shard, covers

log = logging.getLogger(__name__)

_UNHEARD = "the gateway is silent"


class Availability:
    def __init__(self, client: Client, services: Services, pace: Pace) -> None:
        self._pace = pace
        self._client = client
        self._services = services
        self._up: set[int] = set()
        self._drops = Counter[int]()
        self._seen: set[int] = set()
        self._guild_heard_at: dict[int, float] = {}
        self._lost = services.lost_time
        client.rate_limits.outages.subscribe(self._note_outage)

    @property
    def connected(self) -> bool:
        """Whether every shard is up, and Discord is taking the bot's requests."""
        return self._up >= self._client.own_shards and not self._refused

    @property
    def _refused(self) -> bool:
        rate_limits = self._client.rate_limits
        return rate_limits.banned or rate_limits.down or rate_limits.wait_to_post() > BRIEF

    @property
    def servers(self) -> int:
        return len(self._client.guilds)

    def start(self) -> None:
        self._services.scheduler.start(self._reachable)

    async def stop(self) -> None:
        """Note the time, so that the next run knows exactly how much to give back."""
        self._services.scheduler.stop()
        await self._lost.stop()
        for shard in map(self._shard, sorted(self._up)):
            # If time was being lost already, the next run counts from the last save instead.
            if not self._lost.is_lost(shard):
                await self._services.processes.note_stop(shard)

    async def shard_up(self, shard_id: int) -> None:
        shard, drops = self._shard(shard_id), self._drops[shard_id]

        async def count_time_stopped() -> None:
            stopped_at = await self._services.processes.stopped_at(shard)
            if shard_id not in self._seen:
                self._seen.add(shard_id)
                self._lost.begin(shard, _UNHEARD, stopped_at)
                if self._refused:
                    self._note_outage(Outage(0))

        if shard_id not in self._seen:
            await _until_stored(count_time_stopped)
        if drops == self._drops[shard_id]:
            await self._lost.end(shard, _UNHEARD)
        if drops != self._drops[shard_id]:
            return
        self._up.add(shard_id)
        log.info("Shard %s of %s is ready", shard.id, shard.count)
        for guild_id in [each for each in self._guild_heard_at if covers(shard, each)]:
            if guild := self._client.get_guild(guild_id):
                await self.guild_back(guild)
            else:
                await self._lost.end(guild_id, _UNHEARD)
        await _until_stored(lambda: self._reconcile_servers(shard))

    async def shard_down(self, shard_id: int) -> None:
        self._drops[shard_id] += 1
        self._up.discard(shard_id)
        if shard_id in self._seen:
            self._lost.begin(self._shard(shard_id), _UNHEARD, self._services.time.now())

    async def guild_away(self, guild: discord.Guild) -> None:
        since = self._guild_heard_at.setdefault(guild.id, self._services.time.now())
        self._lost.begin(guild.id, _UNHEARD, since)

    async def guild_removed(self, guild: discord.Guild) -> None:
        self._guild_heard_at.setdefault(guild.id, self._services.time.now())
        await self._lost.end(guild.id, _UNHEARD)  # Or the timer of its purge would be held too.
        self._services.settings.forget(guild.id)
        await _until_stored(lambda: self._reconcile_servers(guild.id))

    async def guild_back(self, guild: discord.Guild) -> None:
        """Does nothing while the shard is down, as `shard_up` then resumes all its servers."""
        if self._is_up(guild.id):
            heard_at = self._guild_heard_at.setdefault(guild.id, 0)
            await _until_stored(lambda: self._reconcile_servers(guild.id))
            self._lost.begin(guild.id, _UNHEARD, heard_at)
            self._guild_heard_at.pop(guild.id, None)
            await self._lost.end(guild.id, _UNHEARD)

    def _note_outage(self, outage: Outage) -> None:
        since, channel_id = self._services.time.now() - outage.seconds_ago, outage.channel_id
        if not channel_id:
            self._lost.lose("Discord takes no posts", since, self._until_discord_answers)
        else:
            # Only a game there needs posts. A race's runs go on in private answers.
            seconds = self._client.rate_limits.wait_to_post(channel_id)
            self._services.game_deadlines.hold(channel_id, seconds)

    async def _until_discord_answers(self) -> None:
        rate_limits = self._client.rate_limits
        await rate_limits.until_open()
        while rate_limits.down:
            # With the timers held, the bot might otherwise send nothing, and never find out.
            with suppress(*TROUBLE):
                await in_time(self._client.application_info())
            await asyncio.sleep(RETRY_AFTER if rate_limits.down else 0)
            await rate_limits.until_open()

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
        # First, so that a new server's row is there to be marked as this bot's.
        await self._services.newcomers.greet(
            {
                guild.id: guild.me.joined_at.timestamp()
                for guild in guilds
                if guild and guild.me and guild.me.joined_at
            }
        )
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
