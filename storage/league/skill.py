"""A member's skill and personal best, from their runs in dailies and game nights.

Both are read from the runs and never stored, so whatever removes a run removes its part in them.
"""

from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.analysis.best_play import skill
from storage.model.race import PersonalBest, RunState
from storage.schema import FINISHED, races, runs
from storage.scoring import DAYS_A_SKILL_IS_RANKED, FINISHES_FOR_A_SKILL, RUNS_IN_A_SKILL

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
    runners = sa.select(runs.c.user_id).where(runs.c.race_id.in_(recent), _JUDGED, ~runs.c.cleared)
    return await of_members(connection, guild_id, runners.distinct())


async def of_members(
    connection: AsyncConnection, guild_id: int, members: sa.Select[Any], runs_ago: int = 0
) -> dict[int, int]:
    """`members` selects each `user_id` once. Those with no skill to show are left out."""
    member = members.subquery()
    theirs = _runs(guild_id, runs.c.race_id).where(_JUDGED, runs.c.user_id == member.c.user_id)
    # Races' ids rise with time, so the index of a member's runs has their latest at its end.
    latest = theirs.order_by(runs.c.race_id.desc()).limit(1).correlate(member)
    newest = latest.offset(runs_ago).scalar_subquery()
    oldest = latest.offset(runs_ago + RUNS_IN_A_SKILL - 1).scalar_subquery()
    ends = sa.func.coalesce(oldest, 0).label("oldest"), newest.label("newest")
    # Left to itself, PostgreSQL would look for a member's two ends again for each of their runs.
    span = (
        sa.select(member.c.user_id, *ends).cte().prefix_with("MATERIALIZED", dialect="postgresql")
    )
    sums = sa.func.sum(runs.c.turns_lost), sa.func.sum(runs.c.stakes)
    query = (
        _runs(guild_id, span.c.user_id, *sums)
        .join(span, span.c.user_id == runs.c.user_id)
        .where(_JUDGED, runs.c.race_id.between(span.c.oldest, span.c.newest))
        .group_by(span.c.user_id)
        .having(sa.func.count().filter(FINISHED) >= FINISHES_FOR_A_SKILL)
    )
    found = {user: skill(lost, stakes) for user, lost, stakes in await connection.execute(query)}
    return {user: round(value) for user, value in found.items() if value is not None}


async def personal_best(
    connection: AsyncConnection, guild_id: int, user_id: int
) -> PersonalBest | None:
    finishes = _runs(guild_id, races.c.number, runs.c.turns, races.c.par)
    finishes = finishes.where(runs.c.user_id == user_id, FINISHED)
    best = finishes.order_by(runs.c.turns - races.c.par, races.c.number).limit(1)
    row = (await connection.execute(best)).first()
    return PersonalBest(*row) if row else None


def _scheduled(guild_id: int) -> sa.ColumnElement[bool]:
    """The server's dailies and game nights, except those that have been struck from the records."""
    is_scheduled = races.c.day.is_not(None) | races.c.title.is_not(None)
    return (races.c.guild_id == guild_id) & is_scheduled & ~races.c.voided & ~races.c.restored


def _runs(guild_id: int, *columns: sa.ColumnElement[Any]) -> sa.Select[*tuple[Any, ...]]:
    query = sa.select(*columns).join_from(runs, races, races.c.id == runs.c.race_id)
    return query.where(_scheduled(guild_id), ~runs.c.cleared)
