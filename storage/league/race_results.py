"""Adds a race to its runners' totals, and reads those totals back."""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.db.database import upsert
from storage.model.league import RACES, Period
from storage.model.race import Race, RaceRecord
from storage.schema import FINISHED, IN_THE_RACE, races, runs, standings


async def tally_race(
    connection: AsyncConnection, race: Race, winner: int, periods: list[str], sign: int
) -> None:
    """Add the race to its runners' totals, or with a `sign` of -1 take it out."""
    won = sa.case((runs.c.number == winner, sign), else_=0)
    for period in periods:
        rows = sa.select(
            sa.literal(race.place.guild_id, sa.BigInteger).label("guild_id"),
            sa.literal(RACES + period).label("period"),
            runs.c.user_id,
            sa.literal(sign).label("games"),
            won.label("wins"),
            won.label("share"),
            sa.literal(0).label("streak"),
            sa.literal(0).label("best_streak"),
        ).where(
            runs.c.race_id == race.id, IN_THE_RACE, runs.c.user_id.is_not(None), ~runs.c.cleared
        )
        insert = upsert(connection, standings).from_select(rows.selected_columns.keys(), rows)
        add = {name: standings.c[name] + insert.excluded[name] for name in ("games", "wins")}
        share = sa.cast(add["wins"], sa.Double) / sa.func.nullif(add["games"], 0)
        add["share"] = sa.func.coalesce(share, 0)
        await connection.execute(
            insert.on_conflict_do_update(index_elements=standings.primary_key, set_=add)
        )


async def race_record(
    connection: AsyncConnection, guild_id: int, user_id: int, today: int
) -> RaceRecord:
    ever = sa.select(standings.c.games, standings.c.wins).where(
        standings.c.guild_id == guild_id,
        standings.c.period == RACES + Period.ALL,
        standings.c.user_id == user_id,
    )
    finished = (
        sa.select(races.c.day, runs.c.finalist, runs.c.champion)
        .join(races, races.c.id == runs.c.race_id)
        .where(runs.c.user_id == user_id, races.c.guild_id == guild_id, FINISHED)
        .where(~runs.c.cleared, ~races.c.voided)
    )
    voided = sa.select(races.c.day).where(races.c.guild_id == guild_id, races.c.voided)
    theirs = (await connection.execute(finished)).all()
    days = {row.day for row in theirs}
    # Today is still open, and a voided day is nobody's fault, so neither breaks a streak.
    excused, first = {today, *await connection.scalars(voided)}, today
    while first in days or first in excused:
        first -= 1
    run, won = (await connection.execute(ever)).first() or (0, 0)
    return RaceRecord(
        run,
        won,
        finals=sum(row.finalist for row in theirs),
        titles=sum(row.champion for row in theirs),
        streak=len(days & {*range(first + 1, today + 1)}),
    )
