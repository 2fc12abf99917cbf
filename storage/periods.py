"""The stretches of time that a leaderboard covers. Weeks start on Monday; all is UTC."""

from datetime import UTC, datetime
from enum import StrEnum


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
