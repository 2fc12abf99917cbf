"""Adds runners to races. A crowd presses Play at once, so entries are saved in batches."""

from collections.abc import Sequence
from dataclasses import dataclass

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.db.batches import Batches
from storage.db.database import Database, lock_people
from storage.errors import Banned, Outdated, RaceFull
from storage.model.race import Race, Run
from storage.races.runs import erased_mark, run_row
from storage.schema import bans, races, runs
from storage.servers.names import save_names
from storage.servers.servers import banned_on, lock_server

_THE_RACE = races.c.id == sa.bindparam("race")
_ENTERED = sa.select(races.c.entered).where(_THE_RACE, races.c.ended_at.is_(None))
_COUNT = races.update().where(_THE_RACE)
_UNRANK = _COUNT.where(
    sa.exists().where(
        runs.c.race_id == races.c.id, runs.c.taken_out_by.in_(sa.bindparam("marks", expanding=True))
    )
)
_ADD = runs.insert()


@dataclass
class Entry:
    """Saving sets `outcome` to the run's number, or to the exception that says why it
    was refused."""

    race: Race
    run: Run
    user_id: int
    name: str | None
    now: float
    date: float
    most: int
    outcome: int | type[Exception] = Outdated


class Entries:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._batches = Batches(self._write, clashes=(sa.exc.IntegrityError,))

    async def enter(self, entry: Entry) -> int:
        """Returns the run's number. Raises `Outdated` if the race is over or they have a run."""
        try:
            await self._batches.submit(entry)
        except sa.exc.IntegrityError:
            raise Outdated from None
        if not isinstance(entry.outcome, int):
            raise entry.outcome
        return entry.outcome

    async def _write(self, entries: Sequence[Entry]) -> None:
        async with self._database.write() as connection:
            await lock_people(connection)
            # Lock servers in order of id, so that two processes cannot deadlock.
            for _, race_id in sorted({(e.race.place.guild_id, e.race.id) for e in entries}):
                await _enter(connection, [each for each in entries if each.race.id == race_id])


async def _enter(connection: AsyncConnection, entries: Sequence[Entry]) -> None:
    race, guild_id = entries[0].race, entries[0].race.place.guild_id
    await lock_server(connection, guild_id)
    theirs = bans.c.user_id.in_([entry.user_id for entry in entries])
    banned = set(await connection.scalars(banned_on(guild_id, entries[0].date).where(theirs)))
    entered = await connection.scalar(_ENTERED, {"race": race.id})
    rows, names = [], dict[int, str]()
    for entry in entries:
        if entered is None:
            entry.outcome = Outdated
        elif entry.user_id in banned:
            entry.outcome = Banned
        elif entered >= entry.most:
            entry.outcome = RaceFull
        else:
            entry.outcome = entered = entered + 1
            who = {"race_id": race.id, "number": entered, "user_id": entry.user_id}
            rows.append(who | {"start_id": entry.run.start_id} | run_row(entry.run, entry.now))
            names |= {entry.user_id: entry.name} if entry.name else {}
    if rows:
        await connection.execute(_COUNT, {"race": race.id, "entered": entered})
        await connection.execute(_ADD, rows)
        # A moderator who has taken someone out may still run, but the race then does not count.
        marks = [erased_mark(race.id, row["user_id"]) for row in rows]
        await connection.execute(_UNRANK, {"race": race.id, "marks": marks, "unranked": True})
    if names:
        await save_names(connection, guild_id, names)
