"""Deletes a server's data some time after the bot has seen that it was removed."""

import asyncio
import logging
import math
from collections.abc import Callable, Collection

from cachetools import TTLCache

from bot.host.runtime.bot_time import DAY, HOUR
from bot.host.runtime.tasks import Tasks
from storage.admin.erasure import Erasure
from storage.model.scope import Scope, covers

log = logging.getLogger(__name__)

KEPT_FOR = 30 * DAY


class Departures:
    def __init__(
        self,
        erasure: Erasure,
        tasks: Tasks,
        now: Callable[[], float],
        purged: Callable[[int], None],
    ) -> None:
        self._erasure = erasure
        self._tasks = tasks
        self._now = now
        self._purged = purged
        self._waiting: dict[int, asyncio.TimerHandle] = {}
        self._in_use = TTLCache[int, bool, float](math.inf, DAY, now)

    async def in_use(self, guild_id: int, application_id: int) -> None:
        """A server can have the commands without the bot, and is then on no list of servers."""
        if guild_id not in self._in_use:
            await self.reconcile_servers(guild_id, application_id, {guild_id})
            self._in_use[guild_id] = True

    async def reconcile_servers(
        self, scope: Scope, application_id: int, present: Collection[int]
    ) -> None:
        """`present` must be all of the bot's servers in `scope`, unavailable ones too."""
        present = {*present, *self._in_use}
        for guild_id in self._waiting.keys() & present:
            self._waiting.pop(guild_id).cancel()
        await self._erasure.reconcile_servers(scope, application_id, present, self._now())
        for guild_id, at in (await self._erasure.removed(scope, application_id)).items():
            self._wait(guild_id, at, at + KEPT_FOR - self._now())

    def suspend(self, scope: Scope) -> None:
        """A bot that is cut off from a server cannot know whether it was taken back."""
        for guild_id in [guild_id for guild_id in self._waiting if covers(scope, guild_id)]:
            self._waiting.pop(guild_id).cancel()

    def _wait(self, guild_id: int, removed_at: float, seconds: float) -> None:
        if guild_id not in self._waiting:
            self._waiting[guild_id] = asyncio.get_running_loop().call_later(
                seconds, lambda: self._tasks.spawn(self._purge(guild_id, removed_at))
            )

    async def _purge(self, guild_id: int, removed_at: float) -> None:
        self._waiting.pop(guild_id, None)
        try:
            await self._erasure.purge(guild_id, removed_at)
        except Exception:
            log.exception("Could not delete the data of server %s yet", guild_id)
            self._wait(guild_id, removed_at, HOUR)
        self._purged(guild_id)
