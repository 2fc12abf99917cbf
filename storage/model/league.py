"""Leaderboards and statistics."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from storage.model.calendar import date_of, month_of, next_month, week_of
from storage.model.race import PersonalBest, RaceRecord

# Races have standings of their own, under periods whose names begin with this.
RACES = "races:"


class Period(StrEnum):
    WEEK = "week"
    MONTH = "month"
    SEASON = "season"
    ALL = "all"
    LAST_WEEK = "last week"
    LAST_MONTH = "last month"

    def key(self, day: int, season: int) -> str:
        """The stored name of the period, as seen from this day."""
        match self:
            case Period.WEEK | Period.LAST_WEEK:
                year, week, _ = date_of(day - 7 * (self is Period.LAST_WEEK)).isocalendar()
                return f"{year}-W{week:02}"
            case Period.MONTH:
                return f"{date_of(day):%Y-%m}"
            case Period.LAST_MONTH:
                return f"{date_of(month_of(day) - 1):%Y-%m}"
        return f"season-{season}" if self is Period.SEASON else "all"

    def first_and_last_day(self, today: int) -> tuple[int, int]:
        """Of a week or a month."""
        if self in (Period.WEEK, Period.LAST_WEEK):
            monday = week_of(today) - 7 * (self is Period.LAST_WEEK)
            return monday, monday + 6
        first = month_of(month_of(today) - 1 if self is Period.LAST_MONTH else today)
        return first, next_month(first) - 1

    @classmethod
    def running(cls) -> tuple["Period", ...]:
        return cls.WEEK, cls.MONTH, cls.SEASON, cls.ALL

    @classmethod
    def keys(cls, day: int, season: int) -> list[str]:
        """The names of all the periods that a result of this day counts in."""
        return [period.key(day, season) for period in cls.running()]


class Ranking(StrEnum):
    WINS = "wins"
    RATE = "rate"
    STREAK = "streak"  # The most wins in a row.
    FASTEST = "fastest"
    RACES = "races"
    POINTS = "points"
    DAILY = "daily"  # The daily streaks that are alive.
    SKILL = "skill"

    @property
    def has_period(self) -> bool:
        return self not in (Ranking.DAILY, Ranking.SKILL)


class Listing(NamedTuple):
    by: Ranking
    period: Period
    season: int
    current_season: int

    @property
    def is_over(self) -> bool:
        old_season = self.period is Period.SEASON and self.season < self.current_season
        over = old_season or self.period in (Period.LAST_WEEK, Period.LAST_MONTH)
        return over and self.by.has_period


class Activity(NamedTuple):
    """The days are those of one period. The skill is the member's present one."""

    days_played: int
    last_day: int | None
    skill: int | None


class PastChampion(NamedTuple):
    """`subject` is the week's Monday, the month's first day or the season's number."""

    period: Period
    subject: int
    user_id: int
    name: str | None
    points: int


class Result(NamedTuple):
    """One player's result in one game. `turns` is set only for a win that was not by forfeit."""

    user_id: int
    won: bool
    turns: int | None = None
    points: int = 0
    ended_at: float = 0


class Standing(NamedTuple):
    """`reached_at` is when the last of the points were earned.

    In the ranking of daily streaks only `streak` is set, and it counts days. `skill` is not a
    stored total, and is set only in its own ranking.
    """

    user_id: int
    games: int = 0
    wins: int = 0
    streak: int = 0
    best_streak: int = 0
    rate: float | None = None
    fastest: int | None = None
    points: int = 0
    reached_at: float = 0
    skill: int | None = None

    def with_points(self, points: int, earned_at: float) -> "Standing":
        if not points:
            return self
        reached_at = max(self.reached_at, earned_at)
        return self._replace(points=self.points + points, reached_at=reached_at)

    @property
    def win_ratio(self) -> float:
        """The rate, however few the games. It orders ties."""
        return self.wins / self.games if self.games else 0


@dataclass(frozen=True)
class Page:
    """`lines` are (rank, standing).

    `own` is the line of the member who asked, on this page or not.
    """

    number: int
    pages: int
    lines: list[tuple[int, Standing]]
    own: tuple[int, Standing] | None
    names: dict[int, str]
    only_banned: bool = False


@dataclass(frozen=True)
class Stats:
    """`faces` maps a die's sides to how often each face came up.

    `picks` and `best_picks` cover games and runs. `racing` has those of the runs alone.
    `earlier_skill` is the skill as it stood `RUNS_IN_A_TREND` runs ago.
    """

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
    daily_streak: int = 0
    skill: int | None = None
    earlier_skill: int | None = None
    personal_best: PersonalBest | None = None


class Champion(NamedTuple):
    """`points` are those that they had when they were crowned."""

    user_id: int
    name: str | None
    points: int
