"""Rings at stored deadlines, for servers that can hear the bot, at a pace that Discord can bear."""

import asyncio
import heapq
import logging
from abc import ABC, abstractmethod
from collections.abc import Awaitable, Callable, Hashable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Generic, TypeVar

from bot.host.runtime.tasks import Tasks
from storage.model.scope import Scope, covers

log = logging.getLogger(__name__)

RETRY_AFTER = 10
K = TypeVar("K", bound=Hashable)


class Reach(Enum):
    """Whether a server's players could be heard just now."""

    YES = auto()
    NOT_NOW = auto()
    NO_BOT_MEMBER = auto()  # Their commands may arrive, but the bot cannot post.


Reachable = Callable[[int], Awaitable[Reach]]


class Lapsed(Exception):
    """The alarm waits until its server is back."""


@dataclass(frozen=True, order=True, slots=True)
class Alarm(Generic[K]):
    """Early is harmless: ringing rechecks what is stored, and arms its true time. A later alarm
    does not replace one with a higher `stamp`."""

    at: float
    guild_id: int
    key: K = field(compare=False)
    stamp: tuple[int, int] = (0, 0)


class Alarms(ABC, Generic[K]):
    """One alarm for each key. No more than `most` ring in any `window` of seconds."""

    def __init__(self, tasks: Tasks, now: Callable[[], float], most: int, window: float) -> None:
        self._tasks = tasks
        self._now = now
        self._most = most
        self._window = window
        self._reachable: Reachable | None = None
        self._armed: dict[K, Alarm[K]] = {}
        self._lapsed: dict[K, Alarm[K]] = {}
        self._heap: list[Alarm[K]] = []
        self._wake: asyncio.TimerHandle | None = None
        self._wake_at = self._window_start = self._born = 0.0
        self._rung = 0
        self._running = False

    @property
    def armed(self) -> int:
        return len(self._armed)

    def start(self, reachable: Reachable | None = None) -> None:
        """Where a server's players are not `reachable`, its alarms lapse until `arm_lapsed`."""
        self._reachable = reachable
        self._running, self._born = True, self._now()

    def stop(self) -> None:
        self._running = False
        if self._wake:
            self._wake.cancel()

    def arm_lapsed(self, scope: Scope) -> None:
        for alarm in [a for a in self._lapsed.values() if covers(scope, a.guild_id)]:
            if self._lapsed.pop(alarm.key).key not in self._armed:
                self._arm(alarm)

    @abstractmethod
    async def take_up(self, scope: Scope, heard_at: float) -> None:
        """Arm the stored deadlines in `scope`, which the bot last heard from at `heard_at`."""

    @abstractmethod
    async def _do_what_is_due(self, alarm: Alarm[K], reach: Reach) -> None: ...

    def _retry(self, guild_id: int, key: K) -> None:
        at = self._now() + RETRY_AFTER
        armed = self._armed.pop(key, None)
        self._arm(Alarm(min(at, armed.at) if armed else at, guild_id, key))

    def _arm(self, alarm: Alarm[K]) -> None:
        armed = self._armed.get(alarm.key)
        if armed and armed.stamp > alarm.stamp and armed.at <= alarm.at:
            return
        self._armed[alarm.key] = alarm
        heapq.heappush(self._heap, alarm)
        if len(self._heap) > 2 * len(self._armed) + 100:
            self._heap = sorted(self._armed.values())
        if self._wake is None or alarm.at < self._wake_at:
            self._sleep_until(alarm.at)

    def _sleep_until(self, at: float) -> None:
        if self._wake:
            self._wake.cancel()
        if self._running:
            self._wake_at = at
            self._wake = asyncio.get_running_loop().call_later(at - self._now(), self._tick)

    def _tick(self) -> None:
        self._wake = None
        now = self._now()
        if not self._window_start <= now < self._window_start + self._window:
            self._window_start, self._rung = now, 0
        while self._heap:
            alarm = self._heap[0]
            if self._armed.get(alarm.key) is alarm:
                if alarm.at > now:
                    return self._sleep_until(alarm.at)
                if self._rung >= self._most:
                    return self._sleep_until(self._window_start + self._window)
                del self._armed[alarm.key]
                self._rung += 1
                self._tasks.spawn(self._ring(alarm))
            heapq.heappop(self._heap)
        return None

    async def _ring(self, alarm: Alarm[K]) -> None:
        try:
            reach = await self._reachable(alarm.guild_id) if self._reachable else Reach.YES
            if reach is Reach.NOT_NOW:
                raise Lapsed
            await self._do_what_is_due(alarm, reach)
        except Lapsed:
            self._lapsed[alarm.key] = alarm
        except Exception:
            log.exception("The timer of %s failed, and will be tried again", alarm.key)
            self._retry(alarm.guild_id, alarm.key)
