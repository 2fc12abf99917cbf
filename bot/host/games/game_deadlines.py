"""Wakes matches at their stored deadlines. The key of an alarm is its channel."""

from collections.abc import Callable

from bot.host.denial import Denied, Why
from bot.host.games import time_limits
from bot.host.games.change import Change
from bot.host.games.draft import Draft
from bot.host.games.matches import Matches
from bot.host.runtime.admission import REQUESTS_A_SECOND
from bot.host.runtime.alarms import Alarm, Alarms, Lapsed, Reach
from bot.host.runtime.shares import Shares
from bot.host.runtime.tasks import Tasks
from storage.errors import NewerFormat
from storage.games.deadlines import Clocks
from storage.model.scope import Scope

# Each costs up to three requests.
ALARMS_A_SECOND = REQUESTS_A_SECOND // 3


class GameTimers(Alarms[int]):
    def __init__(
        self,
        matches: Matches,
        clocks: Clocks,
        tasks: Tasks,
        shares: Shares,
        now: Callable[[], float],
        share: float,
    ) -> None:
        super().__init__(tasks, now, ALARMS_A_SECOND, 1 / share)
        self._matches = matches
        self._clocks = clocks
        self._shares = shares
        self._troubled: set[int] = set()
        matches.changes.subscribe(self._follow)
        matches.stalls.subscribe(lambda place: self._retry(place.guild_id, place.channel_id))

    async def take_up(self, scope: Scope, heard_at: float) -> None:
        """A crash leaves `heard_at` too early; that run's last save is its last sign of life."""
        stored = await self._clocks.running(scope)
        now = self._now()
        lost = now - max([heard_at, *(c.saved_at for c in stored if c.saved_at <= self._born)])
        clocks = time_limits.give_time_back(stored, lost, now)
        moved = [new for old, new in zip(stored, clocks, strict=True) if new is not old]
        await self._clocks.move(moved)
        for each in moved:
            self._matches.forget(each.channel_id)
        for each in clocks:
            self._arm_unless_armed(
                Alarm(each.due_at, each.guild_id, each.channel_id, (each.id, each.version))
            )

    def _follow(self, change: Change) -> None:
        match, place = change.match, change.match.place
        self._troubled.discard(place.channel_id)
        if match.clock.due_at is None:
            self._armed.pop(place.channel_id, None)
        else:
            stamp = (match.id, match.version)
            self._arm_unless_armed(
                Alarm(match.clock.due_at, place.guild_id, place.channel_id, stamp)
            )

    def _arm_unless_armed(self, alarm: Alarm[int]) -> None:
        armed = self._armed.get(alarm.key)
        # A clock moved by `resume` and a move saved meanwhile can share a version.
        if armed is None or armed.stamp != alarm.stamp or alarm.at < armed.at:
            self._arm(alarm)

    def _retry(self, guild_id: int, key: int) -> None:
        """While the database fails nobody can roll, so the turn will start afresh."""
        self._troubled.add(key)
        super()._retry(guild_id, key)

    async def _do_what_is_due(self, alarm: Alarm[int], reach: Reach) -> None:
        def work(draft: Draft) -> None:
            """Decided under the match's lock, as a click ahead in the queue may yet fail."""
            if reach is Reach.NO_BOT_MEMBER and draft.clock.can_post:
                raise Lapsed  # The bot was removed in mid-game, and may be taken back.
            if alarm.key in self._troubled:
                time_limits.start_turn_afresh(draft)
            else:
                time_limits.ring(draft)

        try:
            await self._shares.run(alarm.guild_id, self._matches.apply, alarm.key, work)
        except (Denied, NewerFormat) as refusal:
            if isinstance(refusal, Denied) and refusal.why is Why.BUSY:
                self._retry(alarm.guild_id, alarm.key)
            else:
                self._troubled.discard(alarm.key)  # The game is gone.
