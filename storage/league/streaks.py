"""The daily streak: the days on which a member finished, until two days in a row are missed.

Each member's latest streak is stored with its last day, so that a ranking reads only the members
whose streak is still alive. Whatever changes a finished daily run must call `count_again`.
"""

import asyncio
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.db.database import upsert
from storage.schema import FINISHED, daily_streaks, races, runs
from storage.scoring import alive_since, streak_on

_EXCUSED = races.c.voided | races.c.restored


async def excused_days(connection: AsyncConnection, guild_id: int) -> frozenset[int]:
    query = sa.select(races.c.day).filter_by(guild_id=guild_id)
    return frozenset(await connection.scalars(query.where(races.c.day.is_not(None), _EXCUSED)))


async def of_member(connection: AsyncConnection, guild_id: int, user_id: int, day: int) -> int:
    """Read from the runs, so that the card of an earlier daily shows the streak of its own day."""
    finished = [row.day for row in await connection.execute(_finishes(guild_id, [user_id]))]
    return streak_on(day, finished, await excused_days(connection, guild_id))


async def reaching(
    connection: AsyncConnection, guild_id: int, users: list[int], day: int, lengths: Sequence[int]
) -> tuple[int, int] | None:
    """The first of these finishers whose streak reached one of the `lengths` that day, and which.

    A stored streak may have grown since, by at most one a day. So it only says whom to check.
    """
    theirs = daily_streaks.select().filter_by(guild_id=guild_id)
    rows = await connection.execute(theirs.where(daily_streaks.c.last_day >= day))
    possible = {row.user_id: range(row.days - (row.last_day - day), row.days + 1) for row in rows}
    for length in lengths:
        for user in (user for user in users if length in possible.get(user, ())):
            if await of_member(connection, guild_id, user, day) == length:
                return user, length
    return None


async def extend(
    connection: AsyncConnection, guild_id: int, users: Sequence[int], day: int
) -> None:
    """These members have just finished that day's race. Hold the server's lock."""
    since = alive_since(day, await excused_days(connection, guild_id))
    theirs = daily_streaks.select().filter_by(guild_id=guild_id)
    before = (await connection.execute(theirs.where(daily_streaks.c.user_id.in_(users)))).all()
    alive = {row.user_id: row.days for row in before if row.last_day >= since}
    await _save(connection, guild_id, [(user, alive.get(user, 0) + 1, day) for user in users])
    # In overtime, yesterday's race can be finished after today's.
    if out_of_order := [row.user_id for row in before if row.last_day >= day]:
        await count_again(connection, guild_id, out_of_order)


async def excuse(connection: AsyncConnection, guild_id: int, day: int) -> None:
    """That day's race no longer counts. It adds to no streak, and may join two that it parted."""
    since_then = sa.select(daily_streaks.c.user_id).filter_by(guild_id=guild_id)
    await count_again(connection, guild_id, since_then.where(daily_streaks.c.last_day >= day))


async def count_again(
    connection: AsyncConnection, guild_id: int, users: Sequence[int] | sa.Select[Any]
) -> None:
    finishes = (await connection.execute(_finishes(guild_id, users))).all()
    latest = await asyncio.to_thread(_latest, finishes, await excused_days(connection, guild_id))
    theirs = daily_streaks.delete().filter_by(guild_id=guild_id)
    await connection.execute(theirs.where(daily_streaks.c.user_id.in_(users)))
    await _save(connection, guild_id, latest)


def _finishes(guild_id: int, users: Sequence[int] | sa.Select[Any]) -> sa.Select[Any, Any]:
    return (
        sa.select(runs.c.user_id, races.c.day)
        .join_from(runs, races, races.c.id == runs.c.race_id)
        .where(runs.c.user_id.in_(users), FINISHED, ~runs.c.cleared)
        .where(races.c.guild_id == guild_id, races.c.day.is_not(None), ~_EXCUSED)
    )


def _latest(finishes: Sequence[Any], excused: Collection[int]) -> list[tuple[int, int, int]]:
    days_of = defaultdict[int, list[int]](list)
    for user_id, day in finishes:
        days_of[user_id].append(day)
    return [
        (user, streak_on(max(days), days, excused), max(days)) for user, days in days_of.items()
    ]


async def _save(
    connection: AsyncConnection, guild_id: int, streaks: Sequence[tuple[int, int, int]]
) -> None:
    if not streaks:
        return
    insert = upsert(connection, daily_streaks)
    newer = {name: insert.excluded[name] for name in ("days", "last_day")}
    await connection.execute(
        insert.on_conflict_do_update(index_elements=daily_streaks.primary_key, set_=newer),
        [
            {"guild_id": guild_id, "user_id": user_id, "days": days, "last_day": last_day}
            for user_id, days, last_day in streaks
        ],
    )
