"""Everything that deletes a person's or a server's data."""

from collections.abc import Collection
from contextlib import suppress
from typing import NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import schema
from storage.db.database import PATIENCE, Database, lock_people, within
from storage.errors import Busy
from storage.games.games import LIVE
from storage.league import streaks
from storage.model.log_entry import LogEntry
from storage.model.race import RunState
from storage.model.scope import Scope
from storage.races.races import NO_PAUSE_NOTE
from storage.races.runs import erased_mark
from storage.schema import games, moves, races, results, rivals, runs, seats, servers
from storage.servers.owed import erase_from_owed, owe_log_entry
from storage.servers.servers import lock_server
from storage.tiles.tile_races import erase_from_tiles

_BATCH, _RACE_BATCH = 500, 20
# Moves wait while the log is emptied, so readers are given only this many milliseconds to finish.
_WAIT_FOR_READERS = 50


class StillSeated(Exception):
    pass


class TakenSeat(NamedTuple):
    game_id: int
    guild_id: int
    channel_id: int
    bot_removed: bool


class Erasure:
    def __init__(self, database: Database) -> None:
        self._database = database
        # True at first, because the last process may have been killed right after an erasure.
        self._log_holds_erased = True

    async def seats_taken(self, user_id: int) -> list[TakenSeat]:
        return [TakenSeat(*row) for row in await self._database.rows(_seated(user_id))]

    async def forget(self, user_id: int) -> None:
        """Erase a user on every server. Games keep their seats, with nobody named. Bans stay."""
        paused = games.c.paused_by == user_id
        theirs = sa.select(seats.c.game_id).where(seats.c.user_id == user_id)
        async with self._database.write() as connection:
            await lock_people(connection, erasing=True)
            # Raise the version, so that no process can save a cached copy that still names the
            # user.
            await connection.execute(
                games.update()
                .where(games.c.id.in_(theirs) | paused, LIVE)
                .values(version=games.c.version + 1)
            )
            if (await connection.execute(_seated(user_id))).first():
                raise StillSeated
            await connection.execute(games.update().where(paused, LIVE).values(NO_PAUSE_NOTE))
            await _erase_from_races(connection, user_id)
            await erase_from_tiles(connection, user_id)
            await erase_from_owed(connection, user_id)
            chose = servers.update().filter_by(role_set_by=user_id)
            await connection.execute(chose.values(role_set_by=None))
            for table in (seats, schema.names):
                await connection.execute(table.delete().where(table.c.user_id == user_id))
            await _erase_results(connection, user_id)
        await self._erased()

    async def empty_log(self) -> None:
        """Empty SQLite's write-ahead log, if it may hold old pages with what was erased.

        A long read, such as a backup, prevents that. So call this again from time to time.
        """
        if not self._log_holds_erased or not self._database.address.path:
            return
        # A failure here must not be reported as a failure of the erasure, which is committed.
        with suppress(Busy, sa.exc.OperationalError):
            async with self._database.write() as connection:
                run = connection.exec_driver_sql
                await run(f"PRAGMA busy_timeout={_WAIT_FOR_READERS}")
                blocked = (await run("PRAGMA wal_checkpoint(TRUNCATE)")).scalar()
                await run(f"PRAGMA busy_timeout={int(PATIENCE * 1000)}")
                self._log_holds_erased = bool(blocked)

    async def _erased(self) -> None:
        self._log_holds_erased = True
        await self.empty_log()

    async def remove_results(
        self, guild_id: int, user_id: int, entry: LogEntry | None = None
    ) -> None:
        async with self._database.write() as connection:
            await lock_people(connection, erasing=True)
            await lock_server(connection, guild_id)
            await owe_log_entry(connection, entry)
            # A run that has earned its points is a result already, though its race may be open.
            scored = sa.select(schema.run_points.c.race_id)
            scored = scored.filter_by(user_id=user_id, guild_id=guild_id)
            ran = runs.update().where(runs.c.user_id == user_id, runs.c.race_id.in_(scored))
            await connection.execute(ran.values(cleared=True))
            await _erase_results(connection, user_id, guild_id)
            for table, its_id in ((games, seats.c.game_id), (races, runs.c.race_id)):
                over = sa.exists().where(
                    table.c.id == its_id,
                    table.c.guild_id == guild_id,
                    table.c.ended_at.is_not(None),
                )
                theirs = its_id.table.update().filter_by(user_id=user_id)
                await connection.execute(theirs.where(over).values(cleared=True))
            await streaks.count_again(connection, guild_id, [user_id])
        await self._erased()

    async def reconcile_servers(
        self, scope: Scope, application_id: int, present: Collection[int], now: float
    ) -> None:
        """Record which servers in `scope` have the bot, and which have removed it.

        A server is marked as removed only if it was recorded under this `application_id`, so
        running another bot on the database cannot mark them all.
        """
        query = sa.select(servers.c.guild_id, servers.c.application_id, servers.c.removed_at)
        changes: list[dict[str, object]] = []
        for row in await self._database.rows(query.where(within(servers.c.guild_id, scope))):
            ours = row.application_id == application_id
            if row.guild_id in present and (row.removed_at or not ours):
                changes.append({"guild": row.guild_id, "removed_at": None})
            elif row.guild_id not in present and ours and not row.removed_at:
                changes.append({"guild": row.guild_id, "removed_at": now})
        if changes:
            update = servers.update().where(servers.c.guild_id == sa.bindparam("guild"))
            async with self._database.write() as connection:
                await connection.execute(update.values(application_id=application_id), changes)

    async def removed(self, scope: Scope, application_id: int) -> dict[int, float]:
        """The servers that have removed this bot, each with the time when that was noticed."""
        query = sa.select(servers.c.guild_id, servers.c.removed_at).where(
            within(servers.c.guild_id, scope),
            servers.c.application_id == application_id,
            servers.c.removed_at.is_not(None),
        )
        return {row.guild_id: row.removed_at for row in await self._database.rows(query)}

    async def purge(self, guild_id: int, removed_at: float) -> None:
        """Delete a removed server's data, in batches so that moves can be saved in between.

        It stops if the server adds the bot again.
        """
        gone = (servers.c.guild_id == guild_id) & (servers.c.removed_at == removed_at)
        batch = sa.select(games.c.id).where(games.c.guild_id == guild_id).limit(_BATCH)
        some_races = sa.select(races.c.id).where(races.c.guild_id == guild_id).limit(_RACE_BATCH)
        a_tile_race = sa.select(schema.tile_races.c.id).filter_by(guild_id=guild_id).limit(1)
        while True:
            async with self._database.write() as connection:
                await lock_people(connection, erasing=True)
                claim = servers.update().where(gone).values(removed_at=removed_at)
                if not (await connection.execute(claim)).rowcount:
                    break
                if ids := (await connection.scalars(batch)).all():
                    for table in (moves, seats, results):
                        await connection.execute(table.delete().where(table.c.game_id.in_(ids)))
                    await connection.execute(games.delete().where(games.c.id.in_(ids)))
                    continue
                if ids := (await connection.scalars(some_races)).all():
                    for table in (runs, schema.run_points):
                        await connection.execute(table.delete().where(table.c.race_id.in_(ids)))
                    await connection.execute(races.delete().where(races.c.id.in_(ids)))
                    continue
                if race_id := await connection.scalar(a_tile_race):
                    for table in (schema.tile_entries, schema.tile_members, schema.tile_teams):
                        await connection.execute(table.delete().filter_by(race_id=race_id))
                    await connection.execute(schema.tile_races.delete().filter_by(id=race_id))
                    continue
                for table in schema.metadata.sorted_tables:
                    if "guild_id" in table.c and table not in (results, schema.run_points):
                        await connection.execute(table.delete().where(table.c.guild_id == guild_id))
        await self._erased()


def _seated(user_id: int) -> sa.Executable:
    return (
        sa.select(
            seats.c.game_id, games.c.guild_id, games.c.channel_id, servers.c.removed_at.is_not(None)
        )
        .join(games, games.c.id == seats.c.game_id)
        .join(servers, servers.c.guild_id == games.c.guild_id)
        .where(seats.c.user_id == user_id, seats.c.seated, LIVE)
    )


async def _erase_from_races(connection: AsyncConnection, user_id: int) -> None:
    """Take the user's id and name off their runs and races.

    Their runs in live races are taken out.
    """
    theirs = runs.update().where(runs.c.user_id == user_id)
    live = sa.select(runs.c.race_id).filter_by(user_id=user_id)
    live = live.join(races, races.c.id == runs.c.race_id).where(races.c.ended_at.is_(None))
    for race_id in (await connection.scalars(live)).all():
        out = {"state": RunState.OUT, "user_id": erased_mark(race_id, user_id)}
        await connection.execute(theirs.filter_by(race_id=race_id).values(out))
    for update in (
        theirs.values(user_id=None),
        races.update().where(races.c.host_id == user_id).values(host_id=None, host_name=None),
        races.update().where(races.c.paused_by == user_id).values(NO_PAUSE_NOTE),
    ):
        await connection.execute(update)


async def _erase_results(
    connection: AsyncConnection, user_id: int, guild_id: int | None = None
) -> None:
    tables = (
        results,
        schema.beaten,
        schema.standings,
        schema.luck,
        rivals,
        schema.run_points,
        schema.daily_streaks,
        schema.champions,
    )
    columns = [table.c.user_id for table in tables]
    for column in (*columns, rivals.c.loser_id):
        delete = column.table.delete().where(column == user_id)
        if guild_id is not None:
            delete = delete.where(column.table.c.guild_id == guild_id)
        await connection.execute(delete)
