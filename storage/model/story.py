"""What the board tells of the game so far."""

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
    """`recent` holds the last few moves, of which the last `fresh` came together."""

    recent: tuple[tuple[Event, ...], ...] = ()
    fresh: int = 0
    swing: Swing | None = None
