"""How much the bot is used.

A game or race counts on the day it opened, which is read from its id.
"""

from typing import NamedTuple

import sqlalchemy as sa

from storage.db.database import Database
from storage.model.calendar import DAY
from storage.schema import games, races, runs, seats, servers

# A Discord id holds the milliseconds since the start of 2015, shifted left by 22 bits.
_FIRST_ID_AT = 1_420_070_400
_PLAYED = games.c.phase.not_in(("waiting", "cancelled"))


class Usage(NamedTuple):
    servers: int
    players: int
    games: int
    races: int
    runs: int


class Present(NamedTuple):
    servers: int
    games: int
    races: int


async def present(database: Database) -> Present:
    """Servers that have used the bot and still have it, and open lobbies, games and races."""
    query = sa.select(
        _count(sa.select(servers.c.guild_id).where(servers.c.removed_at.is_(None))),
        _count(sa.select(games.c.id).where(games.c.ended_at.is_(None))),
        _count(sa.select(races.c.id).where(races.c.ended_at.is_(None))),
    )
    return Present(*(await database.rows(query))[0])


async def usage(database: Database, days: range | None = None) -> Usage:
    """Usage on these `days`, counted from 1970 in UTC. With None, usage over all that is stored."""

    def opened(column: sa.ColumnElement[int]) -> sa.ColumnElement[bool]:
        if days is None:
            return sa.true()
        return (column >= _first_id(days.start)) & (column < _first_id(days.stop))

    played = sa.select(games.c.guild_id).where(_PLAYED, opened(games.c.id))
    raced = sa.select(races.c.guild_id).where(races.c.entered > 0, opened(races.c.id))
    seated = sa.select(seats.c.user_id).where(
        seats.c.game_id == games.c.id, _PLAYED, opened(games.c.id)
    )
    ran = sa.select(runs.c.user_id).where(opened(runs.c.race_id))
    # An erased runner's `user_id` is null, or a negative number from `erased_mark`.
    people = sa.union(seated, ran.where(runs.c.user_id > 0))
    query = sa.select(*map(_count, (sa.union(played, raced), people, played, raced, ran)))
    return Usage(*(await database.rows(query))[0])


def _first_id(day: int) -> int:
    return (day * DAY - _FIRST_ID_AT) * 1000 << 22


def _count(rows: sa.SelectBase) -> sa.ScalarSelect[int]:
    return sa.select(sa.func.count()).select_from(rows.subquery()).scalar_subquery()
