"""The bot's own clock, which never steps, and how far Discord's differs from it."""

from collections.abc import Callable
from dataclasses import replace

from storage.model.match import Match

# Less than this is the time that an interaction took to arrive.
_TOLERANCE = 3
_TRUSTED_FOR = 60


class Timekeeper:
    def __init__(self, wall: Callable[[], float], monotonic: Callable[[], float]) -> None:
        self._wall = wall
        self._monotonic = monotonic
        self._start: float | None = None
        self._skew = self._measured_at = 0.0

    def now(self) -> float:
        """For deadlines and waits: the wall clock's first reading, counted on steadily."""
        if self._start is None:
            self._start = self._wall() - self._monotonic()
        return self._start + self._monotonic()

    def calendar(self) -> float:
        """For dates: the time at Discord, which is what players' clocks show too."""
        return self.now() + self.skew

    @property
    def skew(self) -> float:
        return self._skew if abs(self._skew) > _TOLERANCE else 0

    def heard(self, sent_at: float) -> None:
        """An event can only be late, so the least late of the recent ones is nearest the truth."""
        now = self.now()
        if sent_at - now >= self._skew - _TOLERANCE / 3 or now > self._measured_at + _TRUSTED_FOR:
            self._skew, self._measured_at = sent_at - now, now

    def as_shown(self, match: Match) -> Match:
        """With its running clock in Discord's time, for countdowns."""
        if not self.skew:
            return match
        running = match.clock.running
        shifted = type(running)(running[0] + self.skew, *running[1:])
        return replace(match, clock=replace(match.clock, running=shifted))
