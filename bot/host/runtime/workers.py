"""The one lane for heavy work: bounded, in other processes, and taken in turn by server.

A job is a module's own function, with arguments and a result that pickle. Quick jobs (a fraction of
a second) and long ones (replays, records) have a track each, so that neither waits for the other.
A server fills one of a track's two places at most, which leaves the other for everyone else. Jobs
that give way have two places of their own, as on a busy core they hold them for long.
"""

import asyncio
import importlib
import math
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable, Hashable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from typing import TypeVar
from weakref import WeakValueDictionary

from cachetools import TTLCache

from bot.host.denial import Denied, Why
from bot.host.runtime.shares import give_way, goes_last, is_large
from bot.host.runtime.worker_processes import Workers
from engine import Board

T = TypeVar("T")

TIME_LIMIT = 60
QUICK_SHARE, LONG_SHARE = 6, 2
_PLACES = 2
# A track holds this many shares in all.
_SHARES = 5

# Where cores are short, long jobs and a server's backlog give way to everything else.
_BACKLOG = 3
# So does a server that has filled its share, for this many seconds.
_GREEDY_FOR = 20
_REST, _LONGEST_REST = 2, 5
_EAGER = Workers(niceness=2, linger=120)
# Beside a busy process this still gets a tenth of the core. At 19 a small job would time out.
_PATIENT = Workers(niceness=10, linger=20)


class _Track:
    def __init__(self, share: int) -> None:
        self._share = share
        self._jobs = Counter[int]()
        self._rests: dict[int, float] = {}
        # Looked up at each call, because a simulation replaces the monotonic clock.
        self._greedy = TTLCache[int, bool, float](math.inf, _GREEDY_FOR, lambda: time.monotonic())
        self._places = {gives_way: asyncio.Semaphore(_PLACES) for gives_way in (False, True)}
        self._servers = WeakValueDictionary[int, asyncio.Lock]()

    def require_room(self, guild_id: int) -> None:
        """The last half of the room is kept for servers that have no job in it."""
        theirs, room = self._jobs[guild_id], self._share * _SHARES
        if theirs >= self._share or self._jobs.total() >= (room / 2 if theirs else room):
            raise Denied(Why.BUSY)

    @asynccontextmanager
    async def place(self, guild_id: int, is_heavy: bool) -> AsyncIterator[bool]:
        """Gives whether the job should give way to others."""
        self._jobs[guild_id] += 1
        if self._jobs[guild_id] >= self._share:
            self._greedy[guild_id] = True
        try:
            # Only a server's first job queues for a place, so its next goes behind the others'.
            async with self._servers.setdefault(guild_id, asyncio.Lock()):
                await asyncio.sleep(self._rests.pop(guild_id, 0))
                has_backlog = self._jobs[guild_id] >= _BACKLOG or guild_id in self._greedy
                if gives_way := is_heavy or has_backlog or goes_last():
                    await give_way()
                async with self._places[gives_way]:
                    began = time.monotonic()
                    yield gives_way
                # A low priority does not help where cores are shared, so a full share also rests.
                if self._jobs[guild_id] >= self._share:
                    self._rests[guild_id] = min(_REST * (time.monotonic() - began), _LONGEST_REST)
        finally:
            self._jobs -= Counter([guild_id])


class Lane:
    """Each job that gives way runs inside `charge` of its server."""

    def __init__(
        self,
        time_limit: float = TIME_LIMIT,
        charge: Callable[[int], AbstractContextManager[object]] = nullcontext,
    ) -> None:
        self._charge = charge
        self._time_limit = time_limit
        self._quick = _Track(QUICK_SHARE)
        self._long = _Track(LONG_SHARE)
        self._kinds = WeakValueDictionary[Hashable, asyncio.Lock]()

    def first_of_its_kind(self, guild_id: int, kind: Hashable) -> asyncio.Lock:
        """Games that need the same thing wait here, so that they do not count as a backlog."""
        return self._kinds.setdefault((guild_id, kind), asyncio.Lock())

    def require_room(self, guild_id: int) -> None:
        """Refuse early, before loading what a quick job would need."""
        self._quick.require_room(guild_id)

    async def run(
        self, guild_id: int, function: Callable[..., T], *args: object, board: Board | None = None
    ) -> T:
        """A quick job. Raises `Denied` at once if the server has had its share."""
        async with self.turn(guild_id, board=board) as workers:
            return await workers.call(function, *args)

    @asynccontextmanager
    async def turn(
        self, guild_id: int, *, long: bool = False, owed: bool = False, board: Board | None = None
    ) -> AsyncIterator[Workers]:
        """For a job that loads its input, or looks in a cache, once its turn has come.

        What is `owed` to a game is never refused; past the time limit it raises `TimeoutError`,
        as only a fault takes so long. Turns do not nest.
        """
        # Results are unpickled in threads, and two of them loading NumPy at once can deadlock.
        importlib.import_module("numpy")
        track = self._long if long else self._quick
        if not owed:
            track.require_room(guild_id)
        async with track.place(guild_id, long or bool(board and is_large(board))) as patient:
            try:
                with self._charge(guild_id) if patient else nullcontext():
                    async with asyncio.timeout(self._time_limit) as limit:
                        yield _PATIENT if patient else _EAGER
            except TimeoutError:
                if owed or not limit.expired():
                    raise
                raise Denied(Why.TOOK_TOO_LONG, seconds=self._time_limit) from None
