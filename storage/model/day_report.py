"""What the post that closes a day tells, besides the race's result."""

from enum import Enum, auto
from typing import NamedTuple

from engine.run import Turn
from storage.model.race import Runner


class Feat(Enum):
    STREAK = auto()
    NEW_LEADER = auto()
    NEWCOMER = auto()
    FIRST_WIN = auto()
    PERSONAL_BEST = auto()


class Headline(NamedTuple):
    """`number` is the days of a streak, or the turns of a personal best."""

    feat: Feat
    member: Runner
    number: int = 0


class DayReport(NamedTuple):
    """`best` is the first finisher, blank if erased or banned, and `path` is their run.

    `week` has the first three of the week's table, with their points.
    """

    best: Runner | None
    path: tuple[Turn, ...]
    week: list[tuple[Runner, int]]
    headline: Headline | None
