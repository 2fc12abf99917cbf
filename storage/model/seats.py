"""A match's seats and its recent moves. Snapshots and events name players by seat number.

Only `Seats.users` and `Seats.names` say who sits where, so erasing a person touches nothing else
here.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from engine.analysis.lessons import Lesson
from engine.dice import Faces
from engine.events import Event, PlayerId
from engine.strategy import Level


@dataclass(frozen=True, slots=True)
class Luck:
    snakes: int = 0
    ladders: int = 0
    faces: tuple[int, ...] = ()


@dataclass(frozen=True, slots=True)
class Slip:
    """A pick that was not the best."""

    turn: int
    square: int
    kept: Faces
    end: int
    best: Faces
    best_end: int
    turns_lost: float
    # The first release with reviews did not store these three.
    marks: tuple[str, ...] = ()
    best_marks: tuple[str, ...] = ()
    lesson: Lesson | None = None


@dataclass(frozen=True, slots=True)
class Review:
    """`picks` counts only rolls where the player had a real choice, between different outcomes."""

    picks: int = 0
    best_picks: int = 0
    turns_lost: float = 0
    luck: float = 0
    costliest: tuple[Slip, ...] = ()
    weak_turns: tuple[int, ...] = ()  # Those with a pick that was not the best, up to a run's 200.
    stakes: float | None = None  # None if it was begun by a release that stored none.


@dataclass(frozen=True, slots=True)
class Seat:
    computer: bool = False
    played: bool = False
    barred: bool = False
    missed: int = 0
    wants_end: bool = False
    chance: float | None = None
    lowest_chance: float | None = None
    luck: Luck = Luck()
    level: Level = Level.NORMAL
    review: Review | None = None
    walked_out: bool = False  # Chose to leave, after rolling.
    awaited: bool = False  # A finalist or a challenged member, who has not said yes.
    late_turns: tuple[int, ...] = ()  # Those in which the bot picked a throw for this player.
    skill: float | None = None  # In a duel that is over.


@dataclass(frozen=True, slots=True)
class Seats:
    """A seat's number is its index in `all`, and its player's id in the engine."""

    all: tuple[Seat, ...] = ()
    users: Mapping[int, int] = field(default_factory=dict)
    host: int = 0
    names: Mapping[int, str] = field(default_factory=dict)

    def __getitem__(self, number: PlayerId) -> Seat:
        return self.all[int(number)]

    @property
    def played(self) -> dict[int, int]:
        """Seat to user, for everyone who was there at the start."""
        return {seat: user for seat, user in self.users.items() if self[seat].played}

    def seat_of(self, user_id: int) -> int | None:
        """The seat that this user has or had."""
        return next((seat for seat, user in self.users.items() if user == user_id), None)

    def with_seat(self, number: int, seat: Seat) -> "Seats":
        return replace(self, all=(*self.all[:number], seat, *self.all[number + 1 :]))


@dataclass(frozen=True, slots=True)
class Swing:
    seat: int
    before: float
    after: float
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class TurningPoint:
    """What decided a duel: the pick of `throw` or, if `by_luck`, its coming up.

    `before` and `after` are the chance to win of the player in `seat`, whose turn it was.
    """

    seat: int
    turn: int
    throw: Faces
    by_luck: bool
    before: float
    after: float


@dataclass(frozen=True, slots=True)
class Story:
    """`recent` holds the last few moves.

    The last `fresh` of them came from one click or timeout.
    """

    recent: tuple[tuple[Event, ...], ...] = ()
    fresh: int = 0
    swing: Swing | None = None
    turning_point: TurningPoint | None = None
