"""Writes a race's result, inside the transaction that closes it."""

from collections.abc import Callable
from dataclasses import replace

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.rules import MAX_PLAYERS
from storage.league.race_results import tally_race
from storage.model.league import Period
from storage.model.owed import Item, Topic
from storage.model.race import Race, Verdict
from storage.races.runs import BEST_FIRST
from storage.schema import FINISHED, IN_THE_RACE, races, runs
from storage.servers.owed import owe

# Takes a race, and the numbers of its best six finished runs.
Judge = Callable[[Race, tuple[int, ...]], Verdict]


async def record_race(
    connection: AsyncConnection, race: Race, day: int, season: int, judge: Judge
) -> None:
    here, guild_id = runs.c.race_id == race.id, race.place.guild_id
    if not await connection.scalar(sa.select(sa.exists().where(here, IN_THE_RACE))):
        if race.awaits_card:
            await owe(connection, Item(guild_id, Topic.NO_NIGHT, race.id), 0)
        return
    finishers = sa.select(runs.c.number).where(here, FINISHED).order_by(*BEST_FIRST)
    first = tuple(await connection.scalars(finishers.limit(MAX_PLAYERS)))
    unranked = await connection.scalar(sa.select(races.c.unranked).filter_by(id=race.id))
    winner, counted, finalists, champion = judge(replace(race, unranked=bool(unranked)), first)
    holds = bool(finalists) and champion is None
    await connection.execute(
        races.update().filter_by(id=race.id).values(winner=winner, counted=counted, holds=holds)
    )
    if finalists:
        theirs = runs.update().where(here, runs.c.number.in_(finalists))
        await connection.execute(theirs.values(finalist=True))
    if champion:
        await connection.execute(
            runs.update().where(here).filter_by(number=champion).values(champion=True)
        )
    if counted and winner:
        await tally_race(connection, race, winner, Period.keys(day, season), 1)
    await owe(connection, Item(guild_id, Topic.DAY if race.day else Topic.RACE, race.id), 0)
