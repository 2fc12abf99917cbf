"""The one queue for heavy work: analysis, painting new boards, replays and records.

Jobs run in worker processes, so they hold up no move and can be killed. A job is a function of a
module, whose arguments and result can be pickled.

Two jobs run at once, and servers take those places in turn. What members ask to look at, such as a
replay, can take seconds. It gets only one of the places, so that the other is left for games.
"""

import asyncio
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Protocol, TypeVar
from weakref import WeakValueDictionary

from bot.host.denial import Denied, Why
from bot.host.runtime.worker_processes import WorkerProcesses
from engine import Board
from engine.presets import is_fixed_preset

T = TypeVar("T")

TIME_LIMIT = 60
MOST_QUEUED, MOST_FOR_ONE_SERVER = 30, 6
_AT_ONCE = 2


class Call(Protocol):
    async def __call__(self, function: Callable[..., T], /, *args: object) -> T: ...


class Workers:
    """A turn gives the way to call a job. Turns do not nest."""

    def __init__(self, time_limit: float = TIME_LIMIT) -> None:
        self._time_limit = time_limit
        self._processes = WorkerProcesses()
        self._queued = Counter[int]()
        self._places = asyncio.Semaphore(_AT_ONCE)
        self._one_look = asyncio.Lock()
        self._first_in_line = WeakValueDictionary[tuple[int, str], asyncio.Lock]()
        self._thread = asyncio.Lock()

    def require_room(self, guild_id: int) -> None:
        """Once the queue is half full, only servers with no queued job may add one."""
        theirs = self._queued[guild_id]
        room = MOST_QUEUED / 2 if theirs else MOST_QUEUED
        if theirs >= MOST_FOR_ONE_SERVER or self._queued.total() >= room:
            raise Denied(Why.BUSY)

    async def run(self, guild_id: int, function: Callable[..., T], *args: object) -> T:
        async with self.turn(guild_id) as call:
            return await call(function, *args)

    @asynccontextmanager
    async def turn(self, guild_id: int) -> AsyncIterator[Call]:
        """For what a member asks to look at. Raises `Denied` at once if there is no room."""
        self.require_room(guild_id)
        self._queued[guild_id] += 1
        try:
            async with self._in_line(guild_id, "look"), self._one_look, self._place() as call:
                yield call
        except TimeoutError:
            raise Denied(Why.TOOK_TOO_LONG, seconds=self._time_limit) from None
        finally:
            self._queued -= Counter([guild_id])

    @asynccontextmanager
    async def turn_for_game(self, guild_id: int, board: Board | None = None) -> AsyncIterator[Call]:
        """For what a game cannot do without. It is never refused, as admission bounds it already.

        The work for a fixed preset is small and is cached for every server. So it is done in a
        thread, and waits for no worker.
        """
        if board and is_fixed_preset(board):
            async with self._thread:
                yield asyncio.to_thread
        else:
            async with self._in_line(guild_id, "game"), self._place() as call:
                yield call

    def _in_line(self, guild_id: int, purpose: str) -> asyncio.Lock:
        """Only a server's first job waits for a place. Its next one goes behind other servers'."""
        return self._first_in_line.setdefault((guild_id, purpose), asyncio.Lock())

    @asynccontextmanager
    async def _place(self) -> AsyncIterator[Call]:
        async with self._places, asyncio.timeout(self._time_limit):
            yield self._processes.call
