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
    """`subject` says which one: a race's id for RACE and DAY, the week's Monday for WEEK and ROLE,
    and a season's number for SEASON."""

    guild_id: int
    kind: Topic
    subject: int
