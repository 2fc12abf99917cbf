"""Each server's share of the event loop. One that takes more gets only what others leave.

Work runs in steps, from one `await` to the next. Each step is timed and charged to its server.
Before a step of a server that is over its share, the work of those that use less goes first.
"""

import asyncio
import math
import types
from collections.abc import Callable, Collection, Coroutine, Generator
from contextlib import suppress
from typing import Any, TypeVar, cast

from cachetools import LRUCache

T = TypeVar("T")

# The part of one core that a server may use, averaged over about this many seconds.
SHARE, MEMORY = 0.1, 10
# No piece of work gives way for longer in all, so that it is answered in time.
PATIENCE = 1
# How long after another server's step its work may still go on, without and with a commit between.
_QUIET, _QUIET_IN_A_WRITE = 0.003, 0.05
_LOOK_AGAIN = 0.003
# After this long the loop gets enough passes for a new interaction to reach its handler.
_SLICE, _PASSES = 0.003, 8
_REMEMBERED_SERVERS = 1000


class _Account:
    def __init__(self) -> None:
        self.queue = asyncio.Lock()
        self.use = self.charged_at = self.sliced = 0.0

    def charge(self, seconds: float, now: float) -> None:
        self.use = self.use * math.exp((self.charged_at - now) / MEMORY) + seconds / MEMORY
        self.charged_at = now


class Shares:
    """`writing` holds the tasks that are writing to the database."""

    def __init__(self, clock: Callable[[], float], writing: Collection[object]) -> None:
        self._clock = clock
        self._writing = writing
        self._accounts = LRUCache[int, _Account](_REMEMBERED_SERVERS)
        # Who uses least of those that have just taken a step, and when.
        self._first, self._first_at = _Account(), 0.0

    def charge(self, guild_id: int, seconds: float) -> None:
        """For work in another process, which on a small host takes from the same cores."""
        self._account(guild_id).charge(seconds, self._clock())

    async def run(
        self, guild_id: int, work: Callable[..., Coroutine[Any, Any, T]], *args: object
    ) -> T:
        """Tasks that the work starts are not charged, unless they come through here too."""
        account = self._account(guild_id)
        account.charge(0, self._clock())
        return await self._in_steps(account, work(*args))

    def _account(self, guild_id: int) -> _Account:
        if not (account := self._accounts.get(guild_id)):
            account = self._accounts[guild_id] = _Account()
        return account

    @types.coroutine
    def _in_steps(self, account: _Account, work: Coroutine[Any, Any, T]) -> Generator[Any, None, T]:
        """Drives `work` as a task would, and passes a cancellation on to it without delay."""
        patience: float = PATIENCE
        error: BaseException | None = None
        while True:
            began = self._clock()
            if not error and patience > 0 and self._must_give_way(account):
                try:
                    yield from self._give_way(account, patience).__await__()
                except BaseException as cancelled:
                    error = cancelled
                patience, began = patience - (self._clock() - began), self._clock()
            try:
                awaited = work.throw(error) if error else work.send(None)
            except StopIteration as done:
                return cast(T, done.value)
            finally:
                error = None
                self._note_step(account, began)
            try:
                yield awaited
            except BaseException as thrown:
                error = thrown

    def _note_step(self, account: _Account, began: float) -> None:
        account.charge((now := self._clock()) - began, now)
        account.sliced += now - began
        if account.use <= max(self._first.use, SHARE) or not self._is_outranked(account):
            self._first, self._first_at = account, now

    def _must_give_way(self, account: _Account) -> bool:
        """Never inside a write, which everyone else would then wait for too."""
        if account.use <= SHARE or asyncio.current_task() in self._writing:
            return False
        return account.sliced > _SLICE or self._is_outranked(account)

    def _is_outranked(self, account: _Account) -> bool:
        quiet = _QUIET_IN_A_WRITE if self._writing else _QUIET
        return self._first.use < account.use and self._clock() < self._first_at + quiet

    async def _give_way(self, account: _Account, patience: float) -> None:
        with suppress(TimeoutError):
            async with asyncio.timeout(patience), account.queue:
                while self._must_give_way(account):
                    await asyncio.sleep(_LOOK_AGAIN if self._is_outranked(account) else 0)
                    for _ in range(_PASSES):
                        await asyncio.sleep(0)
                    account.sliced = 0
