"""Something that the bot owes a server, stored until it is done."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple

from storage.model.calendar import next_month


class Topic(StrEnum):
    """The values are stored. Each comment says what an item's `subject` is."""

    RACE = "race"  # The race's id.
    DAY = "day"  # The daily race's id.
    WEEK = "week"  # The week's Monday.
    MONTH = "month"  # The month's first day.
    NIGHT_NOTICE = "night notice"  # The game night's day.
    NIGHT = "night"  # The game night's day.
    NIGHT_EVENT = "night event"  # Its place in the server's queue.
    NO_NIGHT = "no night"  # The id of the race whose card could not be posted.
    NO_FINAL = "no final"  # The race's id.
    TILES = "tiles"  # Its place in the server's queue.
    HELLO = "hello"  # Always 0.
    ROLE = "role"  # The week's Monday.
    SEASON = "season"  # The season's number.
    LOG = "log"  # Its place in the server's queue.
    SHARE = "share"  # Its place in the server's queue.


class Item(NamedTuple):
    guild_id: int
    kind: Topic
    subject: int

    @property
    def days(self) -> range:
        """Those of the week or the month that it is about. Other items have none."""
        if self.kind is Topic.MONTH:
            return range(self.subject, next_month(self.subject))
        is_week = self.kind in (Topic.WEEK, Topic.ROLE)
        return range(self.subject, self.subject + 7) if is_week else range(0)


@dataclass(frozen=True, slots=True, kw_only=True)
class Contents:
    """What an item needs that no other table holds.

    Anything about a person goes in `user_id`, `target_id` or `reason`, which an erasure empties. It
    never goes in `details`, which is JSON of the topic's own. An item that is still not done at
    `expires_at` is deleted.
    """

    channel_id: int | None = None
    user_id: int | None = None
    target_id: int | None = None
    reason: str | None = None
    details: bytes | None = None
    expires_at: float | None = None
