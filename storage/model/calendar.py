"""The one place that turns a moment and a time zone into a day, a week and a month.

A day is a date, counted from 1 January 1970. A week is named by its Monday, and a month by its
first day.
"""

from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache
from importlib.resources import files
from zoneinfo import ZoneInfo

DAY = 86_400
_FIRST_DATE = date(1970, 1, 1)


@dataclass(frozen=True, slots=True)
class Calendar:
    """`zone` is an IANA name. The other fields keep a change of zone from moving time about.

    No day is earlier than `not_before`, the day on which the zone was last changed. So a change
    never brings back a day or a week that is over.

    `late_starts` pairs a day with the moment that it must wait for, although its midnight comes
    sooner. So a change never ends the running day, week or month early.
    """

    zone: str = "UTC"
    not_before: int = 0
    late_starts: tuple[tuple[int, float], ...] = ()

    def __post_init__(self) -> None:
        _clocks(self.zone)

    def day_at(self, moment: float) -> int:
        local = datetime.fromtimestamp(moment, _clocks(self.zone)).date()
        unfinished = [day - 1 for day, start in self.late_starts if moment < start]
        return max(min([(local - _FIRST_DATE).days, *unfinished]), self.not_before)

    def start_of(self, day: int) -> float:
        starts = [start for late_day, start in self.late_starts if late_day <= day]
        return max([self.moment(day), *starts])

    def moment(self, day: int, minutes: int = 0) -> float:
        """When the clocks there show this many minutes past midnight.

        A time that a clock change repeats is its first. One that it skips comes as much later.
        """
        shown = datetime.combine(date_of(day), time(*divmod(minutes, 60)), _clocks(self.zone))
        return shown.timestamp()

    def moved_to(self, zone: str, now: float) -> "Calendar":
        if zone == self.zone:
            return self
        today, there = self.day_at(now), Calendar(zone)
        firsts = sorted({today + 1, week_of(today) + 7, next_month(today)})
        starts = [(day, self.start_of(day)) for day in firsts]
        late = [(day, start) for day, start in starts if there.moment(day) < start]
        return Calendar(zone, today, tuple(late))


def read_zone(name: str) -> ZoneInfo:
    """From the tzdata package. `ZoneInfo(name)` would prefer the system's copy, however old."""
    if name not in _zone_names():
        raise ValueError(f"{name[:60]!r} is no time zone")
    with files("tzdata").joinpath(f"zoneinfo/{name}").open("rb") as file:
        return ZoneInfo.from_file(file, key=name)


_clocks = cache(read_zone)


@cache
def _zone_names() -> frozenset[str]:
    return frozenset(files("tzdata").joinpath("zones").read_text("utf-8").split())


def date_of(day: int) -> date:
    return _FIRST_DATE + timedelta(days=day)


def week_of(day: int) -> int:
    return day - date_of(day).weekday()


def month_of(day: int) -> int:
    return day - date_of(day).day + 1


def next_month(day: int) -> int:
    return month_of(month_of(day) + 31)
