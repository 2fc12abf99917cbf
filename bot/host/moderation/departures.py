"""Deletes a server's data 30 days after the bot has seen that it was removed from that server."""

import math
from collections.abc import Callable, Collection

from cachetools import TTLCache

from bot.host.runtime.bot_time import DAY, BotTime
from bot.host.runtime.scheduler import Kind, Priority, Reach, Scheduler, Timer
from storage.admin.erasure import Erasure
from storage.model.scope import Scope

KEPT_FOR = 30 * DAY


class Departures:
    """A timer's key is the time of the removal."""

    def __init__(
        self, erasure: Erasure, scheduler: Scheduler, time: BotTime, purged: Callable[[int], None]
    ) -> None:
        self._erasure = erasure
        self._scheduler = scheduler
        self._now = time.now
        self._purged = purged
        self._kind = Kind("purge", Priority.HOUSEKEEPING, self._purge)
        self._in_use = TTLCache[int, bool, float](math.inf, DAY, time.now)

    async def in_use(self, guild_id: int, application_id: int) -> None:
        """A server can have the commands without the bot. Discord then never lists it, and only
        its members' commands show that it has not left."""
        if guild_id not in self._in_use:
            await self.reconcile_servers(guild_id, application_id, {guild_id})
            self._in_use[guild_id] = True

    async def reconcile_servers(
        self, scope: Scope, application_id: int, present: Collection[int]
    ) -> None:
        """`present` must be all of the bot's servers in `scope`, unavailable ones too."""
        present = {*present, *self._in_use}
        await self._erasure.reconcile_servers(scope, application_id, present, self._now())
        for guild_id, removed_at in (await self._erasure.removed(scope, application_id)).items():
            self._scheduler.set(Timer(self._kind, guild_id, removed_at), removed_at + KEPT_FOR)

    async def _purge(self, timer: Timer, reach: Reach) -> None:
        # The bot may have been added again so recently that the database does not say so yet.
        if reach is Reach.NO_BOT_MEMBER:
            await self._erasure.purge(timer.guild_id, timer.key)
            self._purged(timer.guild_id)
