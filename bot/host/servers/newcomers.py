"""Owes a hello, once, to each server that adds the bot.

Discord's events do not tell a server that added the bot while it was off from one that has had it
for years, and a server that never used the bot has no row. So the time of joining decides.
"""

from collections.abc import Callable, Mapping

from bot.host.runtime.bot_time import DAY, MINUTE
from storage.db.notes import Notes
from storage.servers.servers import ServerStore

_FIRST_RUN = "greeting since"
# The time of joining is by Discord's clock, and the computer's may be ahead of it.
_CLOCK_ERROR = 5 * MINUTE
# This also keeps a start from asking the database about every server.
_TOO_LATE_AFTER = 7 * DAY


class Newcomers:
    def __init__(self, servers: ServerStore, notes: Notes, now: Callable[[], float]) -> None:
        self._servers = servers
        self._notes = notes
        self._now = now
        self._first_run: float | None = None

    async def greet(self, joined_at: Mapping[int, float]) -> None:
        """`joined_at` says, by server, when it added the bot. Safe to repeat."""
        if self._first_run is None:
            noted = await self._notes.change(_FIRST_RUN, lambda old: old or str(self._now()))
            self._first_run = float(noted)
        earliest = max(self._first_run - _CLOCK_ERROR, self._now() - _TOO_LATE_AFTER)
        for guild_id, moment in joined_at.items():
            if moment >= earliest:
                await self._servers.owe_hello(guild_id)
