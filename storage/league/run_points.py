"""The points that runs earn, and their part in the totals. Every caller holds the server's lock."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.db.database import upsert
from storage.league.results import standing_row
from storage.model.calendar import month_of, next_month, week_of
from storage.model.league import Period, Standing
from storage.model.race import Race
from storage.schema import results, run_points, standings
from storage.servers.owed import owe_month, owe_week


class Finish(NamedTuple):
    """A finished run that earns points. `date` is by Discord's clock."""

    race: Race
    user_id: int
    points: int
    date: float


async def earn(connection: AsyncConnection, season: int, finishes: Sequence[Finish]) -> None:
    """The finishes are all of one race."""
    race, guild_id = finishes[0].race, finishes[0].race.place.guild_id
    day, rows, totals = race.scheduled_day, [], []
    assert day
    for _, user_id, points, date in finishes:
        rows.append(
            {"race_id": race.id, "user_id": user_id, "guild_id": guild_id, "season": season}
            | {"day": day, "ended_at": date, "points": points}
        )
        earned = Standing(user_id, points=points, reached_at=date)
        totals += [standing_row(guild_id, key, earned) for key in Period.keys(day, season)]
    await connection.execute(run_points.insert(), rows)
    insert = upsert(connection, standings)
    added = {
        "points": standings.c.points + insert.excluded.points,
        "reached_at": _later(standings.c.reached_at, insert.excluded.reached_at),
    }
    await connection.execute(
        insert.on_conflict_do_update(index_elements=standings.primary_key, set_=added), totals
    )
    await owe_week(connection, guild_id, week_of(day))
    await owe_month(connection, guild_id, month_of(day))


async def take_back(connection: AsyncConnection, race: Race, user_id: int | None = None) -> None:
    """Remove the points of one member's run, or else of every run in the race."""
    guild_id, which = race.place.guild_id, run_points.c.race_id == race.id
    if user_id is not None:
        which &= run_points.c.user_id == user_id
    rows = (await connection.execute(run_points.select().where(which))).all()
    await connection.execute(run_points.delete().where(which))
    for day, season in {(row.day, row.season) for row in rows}:
        lost = [
            {"member": row.user_id, "lost": row.points}
            for row in rows
            if (row.day, row.season) == (day, season)
        ]
        for period in Period.running():
            theirs = sa.and_(
                standings.c.guild_id == guild_id,
                standings.c.period == period.key(day, season),
                standings.c.user_id == sa.bindparam("member"),
            )
            last = (_last_earned(table, period, day, season) for table in (results, run_points))
            less = {
                "points": standings.c.points - sa.bindparam("lost"),
                "reached_at": _later(*last),
            }
            await connection.execute(standings.update().where(theirs).values(less), lost)
            empty = standings.delete().where(theirs).filter_by(games=0, points=0)
            await connection.execute(empty, lost)


def _last_earned(table: sa.Table, period: Period, day: int, season: int) -> sa.ColumnElement[Any]:
    """When the member of a row of `standings` last earned points in that period, or else 0."""
    within = {
        Period.WEEK: table.c.day.between(week_of(day), week_of(day) + 6),
        Period.MONTH: table.c.day.between(month_of(day), next_month(day) - 1),
        Period.SEASON: table.c.season == season,
    }.get(period, sa.true())
    theirs = (table.c.user_id == standings.c.user_id) & (table.c.guild_id == standings.c.guild_id)
    latest = sa.select(sa.func.coalesce(sa.func.max(table.c.ended_at), 0))
    return latest.where(theirs, within, table.c.points > 0).scalar_subquery()


def _later(one: sa.ColumnElement[Any], other: sa.ColumnElement[Any]) -> sa.ColumnElement[Any]:
    return sa.case((one > other, one), else_=other)
