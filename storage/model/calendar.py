"""The one place that turns a moment and a time zone into a day, a week and a month.

A day is a date, counted from 1 January 1970. A week is named by its Monday, and a month by its
first day.
"""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

DAY = 86_400
_FIRST_DATE = date(1970, 1, 1)


@dataclass(frozen=True, slots=True)
class Calendar:
    """`zone` is an IANA name. No day is earlier than `not_before`, the day on which the zone was
    last changed. So a change never brings back a day or a week that is over."""

    zone: str = "UTC"
    not_before: int = 0

    def __post_init__(self) -> None:
        try:
            ZoneInfo(self.zone)
        except (LookupError, OSError) as error:
            raise ValueError(f"{self.zone[:60]!r} is no time zone") from error

    def day_at(self, moment: float) -> int:
        local = datetime.fromtimestamp(moment, ZoneInfo(self.zone)).date()
        return max((local - _FIRST_DATE).days, self.not_before)

    def moment(self, day: int, minutes: int = 0) -> float:
        """When the clocks there show this many minutes past midnight.

        A time that a clock change repeats is its first. One that it skips comes as much later.
        """
        shown = time(*divmod(minutes, 60))
        return datetime.combine(date_of(day), shown, ZoneInfo(self.zone)).timestamp()

    def moved_to(self, zone: str, now: float) -> "Calendar":
        return self if zone == self.zone else Calendar(zone, self.day_at(now))


def date_of(day: int) -> date:
    return _FIRST_DATE + timedelta(days=day)


def week_of(day: int) -> int:
    return day - date_of(day).weekday()


def month_of(day: int) -> int:
    return day - date_of(day).day + 1


def next_month(day: int) -> int:
    return month_of(month_of(day) + 31)
