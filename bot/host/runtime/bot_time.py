"""The bot's own clock, which never jumps, and how far Discord's clock is from it (the skew)."""

from collections.abc import Callable
from dataclasses import replace

from storage.model.calendar import DAY as DAY
from storage.model.match import Match
from storage.model.race import Race

MINUTE = 60
HOUR = 60 * MINUTE

# A skew of up to this many seconds is ignored, as it may be only an interaction's travel time.
_TOLERANCE = 3
_APART = 5


class BotTime:
    def __init__(self, wall: Callable[[], float], monotonic: Callable[[], float]) -> None:
        self._wall = wall
        self._monotonic = monotonic
        self._start: float | None = None
        self._skew = 0.0
        # Until Discord has been heard, the skew is only what the computer's wall clock suggests.
        self._is_guess = True
        # How far the computer's wall clock was ahead of `now` when it was last read.
        self._ahead = 0.0
        self._doubted: tuple[float, float] | None = None

    def now(self) -> float:
        """For deadlines and waits: the wall clock at the first call, plus the monotonic
        time since."""
        if self._start is None:
            self._start = self._wall() - self._monotonic()
        return self._start + self._monotonic()

    def calendar(self) -> float:
        """For dates: the time at Discord, which is what players' clocks show too."""
        return self.now() + self.skew

    def deadline(self, race: Race) -> float:
        """When the race closes, by Discord's clock, for showing a countdown."""
        return race.closes_at + (self.skew if race.kind.has_channel else 0)

    @property
    def skew(self) -> float:
        self._follow_wall_clock()
        return self._skew if abs(self._skew) > _TOLERANCE else 0

    def heard(self, sent_at: float) -> None:
        """Update the skew from an event that Discord sent at `sent_at`.

        An event can arrive late, as after a reconnect, which makes the skew look lower than it is.
        It cannot arrive early. So a higher skew is believed at once, and a clearly lower one only
        when two events, some seconds apart, agree on it.
        """
        self._follow_wall_clock()
        now = self.now()
        skew = sent_at - now
        if self._is_guess or skew > self._skew - 1:
            self._skew, self._doubted, self._is_guess = skew, None, False
        elif not self._doubted or abs(skew - self._doubted[0]) > 1:
            self._doubted = skew, now
        elif now > self._doubted[1] + _APART:
            self._skew, self._doubted = skew, None

    def _follow_wall_clock(self) -> None:
        """`now` stands still while the computer sleeps, and only the wall clock shows how long.

        The gateway does not outlast a sleep, and reconnecting sets the calendar's timers again.
        """
        ahead = self._wall() - self.now()
        if ahead > self._ahead + _TOLERANCE:
            self._skew, self._is_guess = max(ahead, self._skew), True
        self._ahead = ahead

    def as_shown(self, match: Match) -> Match:
        """The match with its running clock shifted to Discord's time, for showing countdowns."""
        if not self.skew:
            return match
        running = match.clock.running
        shifted = type(running)(running[0] + self.skew, *running[1:])
        return replace(match, clock=replace(match.clock, running=shifted))
