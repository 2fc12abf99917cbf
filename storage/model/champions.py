"""How a week, a month or a season ended."""

from typing import NamedTuple


class Champion(NamedTuple):
    """`points` are those that they had when they were crowned."""

    user_id: int
    name: str | None
    points: int
