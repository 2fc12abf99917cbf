"""Writes a race's result, inside the transaction that closes it."""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from storage.league.race_results import tally_race
from storage.model.league import Period
from storage.model.owed import Item, Kind
from storage.model.race import Race
from storage.races.runs import BEST_FIRST
from storage.schema import FINISHED, IN_THE_RACE, races, runs
from storage.servers.owed import owe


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
