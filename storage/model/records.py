"""Leaderboards and statistics. Weeks start on Monday; all is UTC."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

from storage.model.race import RaceRecord

DAY = 86_400
# Races have standings of their own, under periods whose names begin with this.
RACES = "races:"


class Period(StrEnum):
    WEEK = "week"
    MONTH = "month"
    SEASON = "season"
    ALL = "all"

    def key(self, now: float, season: int) -> str:
        """The stored name of the period that holds this moment."""
        day = datetime.fromtimestamp(now, UTC)
        year, week, _ = day.isocalendar()
        return {
            Period.WEEK: f"{year}-W{week:02}",
            Period.MONTH: f"{day:%Y-%m}",
            Period.SEASON: f"season-{season}",
            Period.ALL: "all",
        }[self]

    @classmethod
    def keys(cls, now: float, season: int) -> list[str]:
        """Of every period that a result at this moment counts in."""
        return [period.key(now, season) for period in cls]


class Ranking(StrEnum):
    WINS = "wins"
    RATE = "rate"
    STREAK = "streak"
    FASTEST = "fastest"
    RACES = "races"


class Listing(NamedTuple):
    by: Ranking
    period: Period
    season: int


@dataclass(frozen=True)
class Standing:
    user_id: int
    games: int = 0
    wins: int = 0
    streak: int = 0
    best_streak: int = 0
    rate: float | None = None
    fastest: int | None = None


@dataclass(frozen=True)
class Page:
    """Lines are (rank, standing). `own` is the reader's, on the page or not."""

    number: int
    pages: int
    lines: list[tuple[int, Standing]]
    own: tuple[int, Standing] | None
    names: dict[int, str]


@dataclass(frozen=True)
class Stats:
    """`faces` maps a die's sides to how often each face came up."""

    standing: Standing
    snakes: int
    ladders: int
    faces: dict[int, list[int]]
    beat_reader: int
    lost_to_reader: int
    picks: int = 0
    best_picks: int = 0
    computer_games: int = 0
    computer_wins: int = 0
    racing: RaceRecord = field(default_factory=RaceRecord)
