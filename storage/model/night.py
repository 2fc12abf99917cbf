"""One game night, and when the next one is."""

from typing import NamedTuple

from storage.model.calendar import DAY, Calendar, week_of
from storage.model.settings import GameNight


class Night(NamedTuple):
    """`starts_at` is by Discord's clock."""

    day: int
    starts_at: float


def first_night(schedule: GameNight, calendar: Calendar, after: float, after_day: int = 0) -> Night:
    """The first that starts later than `after`, on a day later than `after_day`."""
    # From the week before, as a clock change can push Sunday's night past midnight.
    day = week_of(int(after // DAY)) - 7 + schedule.weekday
    while day <= after_day or calendar.moment(day, schedule.minutes) <= after:
        day += 7
    return Night(day, calendar.moment(day, schedule.minutes))
