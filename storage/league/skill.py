"""A member's skill and personal best, from their runs in dailies and game nights.

Both are read from the runs and never stored, so whatever removes a run removes its part in them.
"""

from collections.abc import Mapping
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.analysis.best_play import skill
from storage.model.race import PersonalBest, Race, RunState
from storage.schema import FINISHED, races, runs
from storage.scoring import DAYS_A_SKILL_IS_RANKED, FINISHES_FOR_A_SKILL, RUNS_IN_A_SKILL, whole_par

# A run that is under way is left out, or its runner could read off whether each pick was the best.
_JUDGED = runs.c.state.in_([RunState.FINISHED, RunState.UNFINISHED]) & runs.c.stakes.is_not(None)


async def of_member(
    connection: AsyncConnection, guild_id: int, user_id: int, runs_ago: int = 0
) -> int | None:
    member = sa.select(sa.literal(user_id, sa.BigInteger).label("user_id"))
    return (await of_members(connection, guild_id, member, runs_ago)).get(user_id)


async def of_recent_runners(
    connection: AsyncConnection, guild_id: int, today: int
) -> dict[int, int]:
    # A game night has no day until it closes.
    day = sa.func.coalesce(races.c.day, races.c.result_day, today)
    recent = sa.select(races.c.id).where(_scheduled(guild_id), day > today - DAYS_A_SKILL_IS_RANKED)
    # Read apart, because PostgreSQL scans every run unless it knows how few races there are.
    ids = (await connection.scalars(recent)).all()
    runners = sa.select(runs.c.user_id).where(runs.c.race_id.in_(ids), _JUDGED, ~runs.c.cleared)
    return await of_members(connection, guild_id, runners.distinct())


async def of_members(
    connection: AsyncConnection, guild_id: int, members: sa.Select[Any], runs_ago: int = 0
) -> dict[int, int]:
    """`members` selects each `user_id` once. Those with no skill to show are left out."""
    member = members.subquery()
    theirs = _runs(guild_id, runs.c.turns_lost, runs.c.stakes, FINISHED.label("finished"))
    theirs = theirs.where(_JUDGED, runs.c.user_id == member.c.user_id).correlate(member)
    # Races' ids rise with time, so the index of a member's runs has their latest at its end.
    last = theirs.order_by(runs.c.race_id.desc()).offset(runs_ago).limit(RUNS_IN_A_SKILL).subquery()
    totals = (
        sa.func.count().filter(last.c.finished),
        sa.func.sum(last.c.turns_lost),
        sa.func.sum(last.c.stakes),
    )
    # A subquery for each total reads only those few runs, where a join would read all of them.
    each = (sa.select(total).select_from(last).scalar_subquery() for total in totals)
    rows = await connection.execute(sa.select(member.c.user_id, *each))
    return {
        user_id: round(value)
        for user_id, finishes, lost, stakes in rows
        if finishes >= FINISHES_FOR_A_SKILL and (value := skill(lost, stakes)) is not None
    }


async def personal_best(
    connection: AsyncConnection, guild_id: int, user_id: int
) -> PersonalBest | None:
    finishes = _runs(guild_id, races.c.number, runs.c.turns, races.c.par)
    finishes = finishes.where(runs.c.user_id == user_id, FINISHED)
    best = finishes.order_by(runs.c.turns - races.c.par, races.c.number).limit(1)
    row = (await connection.execute(best)).first()
    return PersonalBest(*row) if row else None


async def who_beat_their_best(
    connection: AsyncConnection, race: Race, turns: Mapping[int, int]
) -> set[int]:
    """Of the members who finished this race in these turns. A best of one or two runs is too
    easily beaten to count."""
    earlier = _runs(race.place.guild_id, runs.c.user_id, sa.func.min(runs.c.turns - races.c.par))
    earlier = earlier.where(runs.c.user_id.in_(turns), FINISHED, races.c.ended_at < race.ended_at)
    bests = earlier.group_by(runs.c.user_id).having(sa.func.count() >= FINISHES_FOR_A_SKILL)
    # Members see par rounded, so the old best must be worse after rounding too.
    return {
        user_id
        for user_id, over_par in await connection.execute(bests)
        if over_par > turns[user_id] - whole_par(race) + 0.5
    }


def _scheduled(guild_id: int) -> sa.ColumnElement[bool]:
    """The server's dailies and game nights, except those that have been struck from the records."""
    is_scheduled = races.c.day.is_not(None) | races.c.title.is_not(None)
    return (races.c.guild_id == guild_id) & is_scheduled & ~races.c.voided & ~races.c.restored


def _runs(guild_id: int, *columns: sa.ColumnElement[Any]) -> sa.Select[*tuple[Any, ...]]:
    query = sa.select(*columns).join_from(runs, races, races.c.id == runs.c.race_id)
    return query.where(_scheduled(guild_id), ~runs.c.cleared)
