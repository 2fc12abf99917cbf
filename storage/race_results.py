"""Writes a race into the records, inside the transaction that closes it, and reads them back."""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from storage.database import upsert
from storage.model.news import Item, Kind
from storage.model.race import Race, RaceRecord
from storage.model.records import RACES, Period
from storage.news import owe
from storage.runs import BEST_FIRST, FINISHED, IN_THE_RACE
from storage.schema import races, runs, standings


async def record_race(connection: AsyncConnection, race: Race, date: float, season: int) -> None:
    here, guild_id = runs.c.race_id == race.id, race.place.guild_id
    if not await connection.scalar(sa.select(sa.exists().where(here, IN_THE_RACE))):
        return
    finishers = sa.select(runs.c.number).where(here, FINISHED).order_by(*BEST_FIRST)
    first = (await connection.scalars(finishers.limit(MAX_PLAYERS))).all()
    enough = len(first) >= MIN_PLAYERS
    unranked = await connection.scalar(sa.select(races.c.unranked).filter_by(id=race.id))
    counted = enough and not unranked
    result = {"winner": first[0] if first else None, "counted": counted}
    await connection.execute(
        races.update().where(races.c.id == race.id), result | {"holds": race.final and enough}
    )
    if race.final:
        finalists = runs.update().where(here, runs.c.number.in_(first))
        await connection.execute(finalists.values(finalist=True, champion=not enough))
    if counted:
        await tally_race(connection, race, first[0], Period.keys(date, season), 1)
    await owe(connection, Item(guild_id, Kind.DAY if race.day else Kind.RACE, race.id), 0)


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
