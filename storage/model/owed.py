"""Something that the bot owes a server, stored until it is done."""

from enum import StrEnum
from typing import NamedTuple


class Topic(StrEnum):
    RACE = "race"
    DAY = "day"
    WEEK = "week"
    ROLE = "role"
    SEASON = "season"


class Item(NamedTuple):
    """`subject` is a race's id, a week's Monday (for a role too), or a season's number."""

    guild_id: int
    kind: Topic
    subject: int
