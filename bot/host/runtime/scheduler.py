"""The one queue of things to do at a set time: turns, lobbies, races, posts and purges.

Every deadline is stored, and the queue is filled from the database at each start. A timer only
wakes its handler, which reads what is stored and sets the timer again if it came too early. So a
timer that rings early or twice is harmless.
"""

import asyncio
import heapq
import itertools
import logging
from collections import Counter
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from typing import Any, NamedTuple

from bot.host.runtime.tasks import Tasks
from storage.model.scope import Scope, covers

log = logging.getLogger(__name__)

RETRY_AFTER = 10


class Priority(Enum):
    """The value is how many may run at once. No kind takes another's places."""

    PEOPLE_WAIT = 32
    # It must neither hold up games nor queue behind midnight's news, which can take an hour.
    TIMELY = 3
    # Enough to use the spare pace, though each post spends most of its time waiting for Discord.
    HOUSEKEEPING = 8


class Rank(IntEnum):
    """Which goes first, when more timers of one priority are due than may run at once."""

    FIRST = auto()
    USUAL = auto()
    LAST = auto()


class Reach(Enum):
    """Whether the bot can hear a server's members just now."""

    YES = auto()
    NOT_NOW = auto()
    NO_BOT_MEMBER = auto()  # Their commands may arrive, but the bot cannot post.


class ServerAway(Exception):
    """Raised by a handler, whose timer then waits until its server is back."""


@dataclass(frozen=True, eq=False)
class Kind:
    name: str
    priority: Priority
    handle: Callable[["Timer", Reach], Awaitable[None]]
    rank: Rank = Rank.USUAL


class Timer(NamedTuple):
    kind: Kind
    guild_id: int
    key: Any


class _Entry(NamedTuple):
    due: float
    order: int
    timer: Timer


Reachable = Callable[[int], Awaitable[Reach]]
# Sets the timers of the deadlines stored for a scope, which the bot last heard at the given time.
Source = Callable[[Scope, float], Awaitable[None]]


class Scheduler:
    def __init__(self, tasks: Tasks, now: Callable[[], float]) -> None:
        self.started_at = 0.0
        # `LostTime` sets this. It takes a server's id.
        self.is_losing_time: Callable[[int], bool] = lambda _guild_id: False
        # When a server's clocks stopped, or the present if they are running.
        self.losing_since: Callable[[int], float] = lambda _guild_id: now()
        self._tasks = tasks
        self._now = now
        self._reachable: Reachable | None = None
        self._sources: list[Source] = []
        self._order = itertools.count()
        self._set: dict[Timer, _Entry] = {}
        # These two can also hold entries that were replaced or cancelled, which are skipped.
        self._queue: list[_Entry] = []
        self._due = {priority: list[tuple[Rank, _Entry]]() for priority in Priority}
        self._running = Counter[Priority]()
        self._held_back: set[Timer] = set()
        self._wake: asyncio.Handle | None = None
        self._started = False

    def fill_from(self, source: Source) -> None:
        self._sources.append(source)

    def start(self, reachable: Reachable | None = None) -> None:
        """The timers of a server that is not `reachable` are held back until `resume`."""
        self._reachable, self._started, self.started_at = reachable, True, self._now()
        self._sleep()

    def stop(self) -> None:
        self._started = False
        self._sleep()

    async def reach(self, guild_id: int) -> Reach:
        """NOT_NOW while the server's time is being lost, and until it has been given back.

        This can wait some seconds for the gateway, so hold no lock while calling it.
        """
        reach = await self._reachable(guild_id) if self._reachable else Reach.YES
        return Reach.NOT_NOW if self.is_losing_time(guild_id) else reach

    async def resume(self, scope: Scope, heard_at: float) -> None:
        """Give these servers the time lost since `heard_at`, and ring what is due."""
        for source in self._sources:
            await source(scope, heard_at)
        # Last, because a timer that came due during the lines above was held back too.
        for timer in [each for each in self._held_back if covers(scope, each.guild_id)]:
            self._held_back.remove(timer)
            if timer not in self._set:
                self.set(timer, self._now())

    def set(self, timer: Timer, due: float) -> None:
        self._set[timer] = entry = _Entry(due, next(self._order), timer)
        if len(self._queue) > 2 * len(self._set) + 100:
            self._queue = sorted(filter(self._is_current, self._queue))
        heapq.heappush(self._queue, entry)
        if self._queue[0] is entry:
            self._sleep()

    def set_no_later(self, timer: Timer, due: float) -> None:
        """For a time that may be out of date, as when a move was saved while it was being read."""
        if timer not in self._set or due < self._set[timer].due:
            self.set(timer, due)

    def retry(self, timer: Timer) -> None:
        self.set_no_later(timer, self._now() + RETRY_AFTER)

    def cancel(self, timer: Timer) -> None:
        self._set.pop(timer, None)

    def is_set(self, timer: Timer) -> bool:
        return timer in self._set

    def count(self, kind: Kind) -> int:
        return sum(timer.kind is kind for timer in self._set)

    def _is_current(self, entry: _Entry) -> bool:
        return self._set.get(entry.timer) is entry

    def _sleep(self) -> None:
        if self._wake:
            self._wake.cancel()
        if self._started and self._queue:
            wait = self._queue[0].due - self._now()
            self._wake = asyncio.get_running_loop().call_later(wait, self._wake_up)

    def _wake_up(self) -> None:
        now = self._now()
        while self._queue and (self._queue[0].due <= now or not self._is_current(self._queue[0])):
            entry = heapq.heappop(self._queue)
            kind = entry.timer.kind
            heapq.heappush(self._due[kind.priority], (kind.rank, entry))
        self._run_what_is_due()
        self._sleep()

    def _run_what_is_due(self) -> None:
        for priority, due in self._due.items():
            while self._started and due and self._running[priority] < priority.value:
                _rank, entry = heapq.heappop(due)
                if self._is_current(entry):
                    del self._set[entry.timer]
                    self._running[priority] += 1
                    self._tasks.spawn(self._run(entry.timer))

    async def _run(self, timer: Timer) -> None:
        try:
            reach = await self.reach(timer.guild_id)
            if reach is Reach.NOT_NOW:
                raise ServerAway
            await timer.kind.handle(timer, reach)
        except ServerAway:
            self._held_back.add(timer)
        except Exception:
            log.exception(
                "The timer of %s %s failed, and will be tried again", timer.kind.name, timer.key
            )
            self.retry(timer)
        finally:
            self._running[timer.kind.priority] -= 1
        self._run_what_is_due()
