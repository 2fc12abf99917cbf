"""The recent moves and the biggest swing in the odds, which the board's text shows."""

from dataclasses import dataclass

from engine.events import Event


@dataclass(frozen=True, slots=True)
class Swing:
    seat: int
    before: float
    after: float
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Story:
    """`recent` holds the last few moves.

    The last `fresh` of them came from one click or timeout.
    """

    recent: tuple[tuple[Event, ...], ...] = ()
    fresh: int = 0
    swing: Swing | None = None
