"""Each server's share of the event loop. Past it, its heavy work gets only what others leave.

Work runs in steps, from one `await` to the next. Each step is timed and charged to its server.
Work is heavy once it has called `give_way`. Nothing else ever waits here, so a crowd's moves are
not held back, and clicks reach their game in the order in which they came.
"""

import asyncio
import math
import types
from collections.abc import Callable, Collection, Coroutine, Generator, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any, TypeVar, cast

from cachetools import LRUCache

from engine import Board

T = TypeVar("T")

# The part of one core that a server may use, averaged over about this many seconds.
SHARE, AVERAGED_OVER = 0.1, 10
# For one piece of work. A move and its picture are two, and still need no defer.
LONGEST_WAIT = 0.75
# Other work counts as under way for this long after its last step; longer if it may be in SQL.
_QUIET, _QUIET_IN_SQL = 0.003, 0.05
_LOOK_AGAIN = 0.003
# Once heavy steps add up to this, the loop gets enough passes to bring in a new interaction.
_SLICE, _PASSES = 0.003, 8
_REMEMBERED_SERVERS = 1000
_LARGE_BOARD = 200


@dataclass
class _Account:
    use: float = 0
    charged_at: float = 0
    jobs: int = 0

    def charge(self, seconds: float, now: float) -> None:
        faded = self.use * math.exp((self.charged_at - now) / AVERAGED_OVER)
        self.use, self.charged_at = faded + seconds / AVERAGED_OVER, now


@dataclass
class _Work:
    account: _Account
    is_heavy: bool = False
    waited: float = 0

    @property
    def goes_last(self) -> bool:
        return self.is_heavy and (self.account.jobs > 0 or self.account.use > SHARE)


_current = ContextVar[_Work]("work")


def is_large(board: Board) -> bool:
    """Whether its moves, pictures and analysis take several times as long as a preset's."""
    return board.size + len(board.jumps) > _LARGE_BOARD


async def give_way() -> None:
    """Says that the rest of this piece of work is heavy, and lets other work in."""
    if work := _current.get(None):
        work.is_heavy = True
    await asyncio.sleep(0)


def goes_last() -> bool:
    """Whether this piece of work is heavy, and its server past its share."""
    return bool((work := _current.get(None)) and work.goes_last)


class Shares:
    """`in_sql` holds the tasks that have a connection to the database, or wait for one."""

    def __init__(self, clock: Callable[[], float], in_sql: Collection[object]) -> None:
        # Once the bot is stopping, a wait could cost a move.
        self.closing = False
        self._clock = clock
        self._in_sql = in_sql
        self._accounts = LRUCache[int, _Account](_REMEMBERED_SERVERS)
        self._queue = asyncio.Lock()
        self._others_stepped_at = -math.inf
        self._heavy_seconds = 0.0

    @contextmanager
    def heavy_job(self, guild_id: int) -> Iterator[None]:
        """A worker takes a whole core, so the server is past its share from the job's start."""
        account, began = self._account(guild_id), self._clock()
        account.jobs += 1
        try:
            yield
        finally:
            account.jobs -= 1
            account.charge(self._clock() - began, self._clock())

    async def run(
        self, guild_id: int, work: Callable[..., Coroutine[Any, Any, T]], *args: object
    ) -> T:
        """Tasks that the work starts are not charged, unless they come through here too."""
        _current.set(piece := _Work(self._account(guild_id)))
        return await self._in_steps(piece, work(*args))

    def _account(self, guild_id: int) -> _Account:
        if not (account := self._accounts.get(guild_id)):
            account = self._accounts[guild_id] = _Account()
        return account

    @types.coroutine
    def _in_steps(self, work: _Work, steps: Coroutine[Any, Any, T]) -> Generator[Any, None, T]:
        """Drives `steps` as a task would, and passes a cancellation on to them without delay."""
        error: BaseException | None = None
        while True:
            if not error and self._must_wait(work):
                try:
                    yield from self._wait(work).__await__()
                except BaseException as cancelled:
                    error = cancelled
            began = self._clock()
            try:
                awaited = steps.throw(error) if error else steps.send(None)
            except StopIteration as done:
                return cast(T, done.value)
            finally:
                error = None
                self._note_step(work, began)
            try:
                yield awaited
            except BaseException as thrown:
                error = thrown

    def _note_step(self, work: _Work, began: float) -> None:
        now = self._clock()
        work.account.charge(now - began, now)
        if work.goes_last:
            self._heavy_seconds += now - began
        else:
            self._others_stepped_at = now

    def _must_wait(self, work: _Work) -> bool:
        if self.closing or not work.goes_last or work.waited >= LONGEST_WAIT:
            return False
        if asyncio.current_task() in self._in_sql:  # Everyone else would wait for its connection.
            return False
        return self._heavy_seconds > _SLICE or self._others_are_at_work()

    def _others_are_at_work(self) -> bool:
        quiet = _QUIET_IN_SQL if self._in_sql else _QUIET
        return self._clock() < self._others_stepped_at + quiet

    async def _wait(self, work: _Work) -> None:
        began = self._clock()
        with suppress(TimeoutError):
            async with asyncio.timeout(LONGEST_WAIT - work.waited), self._queue:
                while self._must_wait(work):
                    await asyncio.sleep(_LOOK_AGAIN if self._others_are_at_work() else 0)
                    for _ in range(_PASSES):
                        await asyncio.sleep(0)
                    self._heavy_seconds = 0
        work.waited += self._clock() - began
