"""How much each member of a leaderboard has played, for a manager's file."""

from collections.abc import Sequence

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.league import skill
from storage.model.league import Activity, Listing, Period
from storage.schema import IN_THE_RACE, races, results, run_points, runs


async def of_members(
    connection: AsyncConnection, guild_id: int, members: Sequence[int], listing: Listing, today: int
) -> dict[int, Activity]:
    """A day is played if it has a ranked game, a run that earned points, or a race that counted."""
    period = listing.period if listing.by.has_period else Period.ALL

    def days(table: sa.Table, user_id: sa.Column[int], day: sa.Column[int]) -> sa.Select[int, int]:
        query = sa.select(user_id, day.label("day")).where(table.c.guild_id == guild_id)
        if period is Period.SEASON:
            query = query.where(table.c.season == listing.season)
        elif period is not Period.ALL:
            query = query.where(day.between(*period.first_and_last_day(today)))
        return query

    in_games, in_runs = (
        days(table, table.c.user_id, table.c.day).where(table.c.user_id.in_(members))
        for table in (results, run_points)
    )
    in_races = days(races, runs.c.user_id, races.c.result_day).where(
        races.c.id == runs.c.race_id, races.c.counted, ~races.c.voided, IN_THE_RACE, ~runs.c.cleared
    )
    # The runs of dailies, and of game nights that earn points, are in `run_points` already.
    in_races = in_races.where(races.c.day.is_(None), races.c.night.is_(None))
    user_id, day = sa.union_all(in_games, in_runs, in_races).subquery().c
    totals = sa.select(user_id, sa.func.count(day.distinct()), sa.func.max(day)).group_by(user_id)
    played = {user: (count, last) for user, count, last in await connection.execute(totals)}
    runners = sa.select(runs.c.user_id).where(runs.c.user_id.in_(members)).distinct()
    skills = await skill.of_members(connection, guild_id, runners)
    return {user: Activity(*played.get(user, (0, None)), skills.get(user)) for user in members}
