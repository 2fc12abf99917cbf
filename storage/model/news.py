"""Something that the bot owes a server, stored until it is done."""

from enum import StrEnum
from typing import NamedTuple


class Kind(StrEnum):
    RACE = "race"
    DAY = "day"


class Item(NamedTuple):
    """`subject` is a race's id."""

    guild_id: int
    kind: Kind
    subject: int
