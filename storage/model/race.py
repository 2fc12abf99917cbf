"""A race is many runs on one board. It holds what they have in common; each run has its own row."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from engine import Game
from engine.dice import Throws
from engine.run import Turn
from storage.model.match import Forecast, PauseNote, Place
from storage.model.owed import Topic
from storage.model.seats import Review

NO_CHANNEL = 0


class Runner(NamedTuple):
    """Both are None for someone who has been erased."""

    user_id: int | None = None
    name: str | None = None


@dataclass(frozen=True, slots=True)
class Course:
    """`lobby` is an empty game with the race's board and rules."""

    lobby: Game
    forecast: Forecast


@dataclass(frozen=True, kw_only=True)
class RaceKind:
    """A race that `has_channel` has a card there, and a clock that stops in an outage. Any other
    ends by the calendar. One that `has_host` was opened by a member's command."""

    has_channel: bool
    has_host: bool
    result: Topic


MEMBERS_RACE = RaceKind(has_channel=True, has_host=True, result=Topic.RACE)
NIGHT = RaceKind(has_channel=True, has_host=False, result=Topic.RACE)
DAILY = RaceKind(has_channel=False, has_host=False, result=Topic.DAY)


@dataclass(frozen=True, slots=True, kw_only=True)
class Race:
    """A daily race has a `day`, counted from 1970, and its channel is `NO_CHANNEL`.

    `holds` is set while the race keeps its channel free for a final that has not opened yet.
    `stopped` means that it was ended with no result. Races and games are numbered in one series on
    each server.
    """

    id: int
    number: int = 0
    place: Place
    board_name: str
    par: float
    seed: str = field(repr=False)
    closes_at: float
    day: int | None = None
    night: int | None = None  # A game night's day, if it is the one that earns points that week.
    title: str | None = None  # Every game night has one, and no other race does. It is plain text.
    starts_at: float | None = None  # When a game night was due to open, by Discord's clock.
    host: Runner = field(default_factory=Runner)
    final: bool = False
    holds: bool = False
    paused_at: float | None = None
    pause: PauseNote | None = None
    card_id: int | None = None
    entered: int = 0
    ended_at: float | None = None
    stopped: bool = False
    winner: Runner | None = None
    champion: Runner | None = None  # Read only for lists of finished races.
    counted: bool = False
    voided: bool = False
    # Each of these three keeps a race from counting.
    unranked: bool = False  # A moderator who took someone out also ran in it.
    too_short: bool = False  # Its board and rules are too quick for a ranked game.
    restored: bool = False  # It was live in a backup, so its seed may have been shown since.

    @property
    def kind(self) -> RaceKind:
        return DAILY if self.day else NIGHT if self.title else MEMBERS_RACE

    @property
    def live(self) -> bool:
        return self.ended_at is None

    @property
    def scheduled_day(self) -> int | None:
        """The day that its points and its result belong to, however late they come."""
        return self.day or self.night

    @property
    def awaits_card(self) -> bool:
        """No command opens a game night, so nobody knows of it until its card is posted."""
        return self.live and self.kind is NIGHT and self.card_id is None


class RunState(StrEnum):
    RUNNING = "running"
    FINISHED = "finished"
    UNFINISHED = "unfinished"
    OUT = "out"


@dataclass(frozen=True, slots=True, kw_only=True)
class Run:
    """`number` is its order of entry, and `start_id` the interaction that began it."""

    race_id: int
    number: int = 0
    start_id: int
    state: RunState = RunState.RUNNING
    turns: tuple[Turn, ...] = ()
    throws: Throws = ()
    review: Review = field(default_factory=Review)
    shared: bool = False


class Placing(NamedTuple):
    place: int
    out_of: int
    runner: Runner
    finished: bool
    square: int
    turns: int
    turns_lost: float


class Field(NamedTuple):
    """The first few of a race's runs, and how many there are in each state."""

    leaders: tuple[Placing, ...] = ()
    entered: int = 0
    running: int = 0
    finished: int = 0


class Verdict(NamedTuple):
    """Runs are named by their numbers. There is a `champion` only if no final is to be played."""

    winner: int | None
    counted: bool
    finalists: tuple[int, ...]
    champion: int | None


class RaceRecord(NamedTuple):
    """One member's racing statistics on one server."""

    races: int = 0
    wins: int = 0
    finals: int = 0
    titles: int = 0
    picks: int = 0
    best_picks: int = 0


class PersonalBest(NamedTuple):
    """A member's best finish against par."""

    race_number: int
    turns: int
    par: float
