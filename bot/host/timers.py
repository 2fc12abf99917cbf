"""Wakes matches at their stored deadlines, at a pace that Discord's global limit can bear."""

import asyncio
import heapq
import logging
from collections.abc import Awaitable, Callable
from enum import Enum, auto
from functools import partial
from typing import NamedTuple

from bot.host import clock
from bot.host.change import Change
from bot.host.denial import Denied, Why
from bot.host.draft import Draft
from bot.host.limits import REQUESTS_A_SECOND
from bot.host.matches import Matches
from bot.host.tasks import Tasks
from storage.clocks import Clocks
from storage.errors import NewerFormat
from storage.model.scope import Scope, covers

log = logging.getLogger(__name__)

# Each costs up to three requests.
ALARMS_A_SECOND = REQUESTS_A_SECOND // 3
RETRY_AFTER = 10


class Reach(Enum):
    """Whether a server's players could be heard just now."""

    YES = auto()
    NOT_NOW = auto()
    NO_BOT_MEMBER = auto()  # Their commands may arrive, but the bot cannot post.


class _Lapsed(Exception):
    """The alarm waits for `resume`."""


class _Alarm(NamedTuple):
    """Early is harmless: ringing rechecks the match, and arms its true time."""

    at: float
    guild_id: int
    channel_id: int
    stamp: tuple[int, int] = (0, 0)


class Timers:
    def __init__(
        self,
        matches: Matches,
        clocks: Clocks,
        tasks: Tasks,
        now: Callable[[], float],
        share: float = 1,
    ) -> None:
        self._matches = matches
        self._clocks = clocks
        self._tasks = tasks
        self._now = now
        self._reachable: Callable[[int], Awaitable[Reach]] | None = None
        self._window = 1 / share
        self._armed: dict[int, _Alarm] = {}
        self._lapsed: dict[int, _Alarm] = {}
        self._troubled: set[int] = set()
        self._heap: list[_Alarm] = []
        self._wake: asyncio.TimerHandle | None = None
        self._wake_at = self._window_start = self._born = 0.0
        self._rung = 0
        self._running = False
        matches.changes.subscribe(self._follow)
        matches.stalls.subscribe(lambda place: self._retry(place.guild_id, place.channel_id))

    @property
    def armed(self) -> int:
        return len(self._armed)

    def start(self, reachable: Callable[[int], Awaitable[Reach]] | None = None) -> None:
        """Where a server's players are not `reachable`, its alarms lapse until `resume`."""
        self._reachable = reachable
        self._running, self._born = True, self._now()

    def stop(self) -> None:
        self._running = False
        if self._wake:
            self._wake.cancel()

    async def resume(self, scope: Scope, heard_at: float) -> None:
        """Take up the clocks in `scope`, giving back the time since the bot last heard from it.

        A crash leaves `heard_at` too early; that run's last save is then its last sign of life.
        """
        stored = await self._clocks.running(scope)
        now = self._now()
        lost = now - max([heard_at, *(c.saved_at for c in stored if c.saved_at <= self._born)])
        clocks = clock.give_time_back(stored, lost, now)
        moved = [new for old, new in zip(stored, clocks, strict=True) if new is not old]
        await self._clocks.move(moved)
        for each in moved:
            self._matches.forget(each.channel_id)
        for alarm in [a for a in self._lapsed.values() if covers(scope, a.guild_id)]:
            self._arm(self._lapsed.pop(alarm.channel_id))
        for each in clocks:
            self._arm_unless_armed(
                _Alarm(each.due_at, each.guild_id, each.channel_id, (each.id, each.version))
            )

    def _follow(self, change: Change) -> None:
        match, place = change.match, change.match.place
        self._troubled.discard(place.channel_id)
        if match.clock.due_at is None:
            self._armed.pop(place.channel_id, None)
        else:
            stamp = (match.id, match.version)
            self._arm_unless_armed(
                _Alarm(match.clock.due_at, place.guild_id, place.channel_id, stamp)
            )

    def _arm_unless_armed(self, alarm: _Alarm) -> None:
        armed = self._armed.get(alarm.channel_id)
        # A clock moved by `resume` and a move saved meanwhile can share a version.
        if armed is None or armed.stamp != alarm.stamp or alarm.at < armed.at:
            self._arm(alarm)

    def _retry(self, guild_id: int, channel_id: int) -> None:
        """While the database fails nobody can roll, so the turn will start afresh."""
        self._troubled.add(channel_id)
        at = self._now() + RETRY_AFTER
        armed = self._armed.pop(channel_id, None)
        self._arm(_Alarm(min(at, armed.at) if armed else at, guild_id, channel_id))

    def _arm(self, alarm: _Alarm) -> None:
        armed = self._armed.get(alarm.channel_id)
        if armed and armed.stamp > alarm.stamp and armed.at <= alarm.at:
            return
        self._armed[alarm.channel_id] = alarm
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
            if self._armed.get(alarm.channel_id) is alarm:
                if alarm.at > now:
                    return self._sleep_until(alarm.at)
                if self._rung >= ALARMS_A_SECOND:
                    return self._sleep_until(self._window_start + self._window)
                del self._armed[alarm.channel_id]
                self._rung += 1
                self._tasks.spawn(self._ring(alarm))
            heapq.heappop(self._heap)
        return None

    def _do_what_is_due(self, reach: Reach, draft: Draft) -> None:
        """Decided under the match's lock, as a click ahead in the queue may yet fail."""
        if reach is Reach.NO_BOT_MEMBER and draft.clock.can_post:
            raise _Lapsed  # The bot was removed in mid-game, and may be taken back.
        if draft.match.place.channel_id in self._troubled:
            clock.start_turn_afresh(draft)
        else:
            clock.ring(draft)

    async def _ring(self, alarm: _Alarm) -> None:
        try:
            reach = await self._reachable(alarm.guild_id) if self._reachable else Reach.YES
            if reach is Reach.NOT_NOW:
                raise _Lapsed
            await self._matches.apply(alarm.channel_id, partial(self._do_what_is_due, reach))
        except _Lapsed:
            self._lapsed[alarm.channel_id] = alarm
        except (Denied, NewerFormat) as refusal:
            if isinstance(refusal, Denied) and refusal.why is Why.BUSY:
                self._retry(alarm.guild_id, alarm.channel_id)
            else:
                self._troubled.discard(alarm.channel_id)  # The game is gone.
        except Exception:
            log.exception("A timer failed in channel %s, and will be tried again", alarm.channel_id)
            self._retry(alarm.guild_id, alarm.channel_id)
