"""Each server's settings, season and bans."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import codec
from storage.db.database import Database, lock_people, upsert
from storage.errors import Banned
from storage.model.calendar import Calendar
from storage.model.log_entry import LogEntry
from storage.model.owed import Item, Topic
from storage.model.settings import Ban, ServerSettings
from storage.schema import bans, names, races, servers
from storage.servers import night_plan
from storage.servers.owed import follow_calendar, owe, owe_log_entry


async def lock_server(connection: AsyncConnection, guild_id: int, **values: object) -> Any:
    """Lock the server's row until the transaction ends, and return it.

    The row is created if it is missing, and any `values` are written to it.
    """
    fresh = {"guild_id": guild_id, "season": 1, "games_opened": 0, "settings": b"{}", **values}
    insert = (
        upsert(connection, servers)
        .values(fresh)
        .on_conflict_do_update(
            index_elements=servers.primary_key, set_=values or {"season": servers.c.season}
        )
    )
    await connection.execute(insert)
    return (await connection.execute(servers.select().where(servers.c.guild_id == guild_id))).one()


async def change_and_log(
    database: Database, guild_id: int, statement: sa.Executable, entry: LogEntry | None
) -> bool:
    """Run one statement. If it touched a row, owe the log entry with it and return True."""
    async with database.write() as connection:
        if entry:
            await lock_people(connection)
            await lock_server(connection, guild_id)
        if changed := bool((await connection.execute(statement)).rowcount):
            await owe_log_entry(connection, entry)
    return changed


async def require_not_banned(connection: AsyncConnection, guild_id: int, user_id: int) -> None:
    """Call this while holding the server's lock.

    Banning takes that lock too. So either this sees the ban, or the ban comes later and finds the
    player's seat.
    """
    if (await connection.execute(bans.select().where(_ban(guild_id, user_id)))).first():
        raise Banned


def banned_on(guild_id: int, date: float) -> sa.Select[Any]:
    """The users whose bans are in force."""
    in_force = bans.c.until.is_(None) | (bans.c.until > date)
    return sa.select(bans.c.user_id).where(bans.c.guild_id == guild_id, in_force)


class ServerStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def settings(self, guild_id: int, application_id: int | None = None) -> ServerSettings:
        """With `application_id`, also note that this bot is serving the server."""
        row = await self._row(guild_id)
        if application_id and (not row or row.application_id != application_id or row.removed_at):
            async with self._database.write() as connection:
                row = await lock_server(
                    connection, guild_id, application_id=application_id, removed_at=None
                )
        return codec.decode_settings(row.settings) if row else ServerSettings()

    async def change(
        self,
        guild_id: int,
        change: Callable[[ServerSettings], ServerSettings],
        entry: LogEntry | None = None,
    ) -> ServerSettings:
        """The old and the new settings are added to `entry`.

        A change that can move game night must have an entry, which says when it was made.
        """
        async with self._database.write() as connection:
            await lock_people(connection)
            old = codec.decode_settings((await lock_server(connection, guild_id)).settings)
            new = replace(change(old), damaged=())
            await lock_server(connection, guild_id, settings=codec.encode_settings(new))
            if new.calendar != old.calendar:
                await follow_calendar(connection, guild_id, new.calendar)
                await _move_midnight(connection, guild_id, new.calendar)
            if entry:
                await night_plan.follow_settings(connection, guild_id, old, new, entry.deed.at)
                deed = replace(entry.deed, settings=(old, new))
                await owe_log_entry(connection, entry._replace(deed=deed))
        return new

    async def owe_hello(self, guild_id: int) -> None:
        """Does nothing for a server that was owed one before."""
        if await self._database.rows(servers.select().filter_by(guild_id=guild_id, greeted=True)):
            return
        async with self._database.write() as connection:
            if not (await lock_server(connection, guild_id)).greeted:
                await lock_server(connection, guild_id, greeted=True)
                await owe(connection, Item(guild_id, Topic.HELLO, 0), 0)

    async def with_damaged_settings(self) -> list[int]:
        rows = await self._database.rows(servers.select().where(servers.c.settings != b"{}"))
        return [row.guild_id for row in rows if codec.decode_settings(row.settings).damaged]

    async def season(self, guild_id: int) -> int:
        row = await self._row(guild_id)
        return int(row.season) if row else 1

    async def end_season(self, guild_id: int, season: int, entry: LogEntry | None = None) -> bool:
        """False if that season is over already."""
        async with self._database.write() as connection:
            await lock_people(connection)
            running: bool = (await lock_server(connection, guild_id)).season == season
            if running:
                await lock_server(connection, guild_id, season=season + 1)
                await owe(connection, Item(guild_id, Topic.SEASON, season), 0)
                await owe_log_entry(connection, entry)
        return running

    async def is_banned(self, guild_id: int, user_id: int, now: float) -> bool:
        return bool(await self._bans(_ban(guild_id, user_id), now))

    async def bans(self, guild_id: int, now: float) -> list[Ban]:
        return await self._bans(bans.c.guild_id == guild_id, now)

    async def _bans(self, which: sa.ColumnElement[bool], now: float) -> list[Ban]:
        """The matching bans that are in force. Any that have run out are deleted."""
        named = (names.c.guild_id == bans.c.guild_id) & (names.c.user_id == bans.c.user_id)
        query = sa.select(bans.c.user_id, names.c.name, bans.c.until).outerjoin(names, named)
        rows = await self._database.rows(query.where(which).order_by(bans.c.user_id))
        running = [Ban(*row) for row in rows if row.until is None or row.until > now]
        if len(running) < len(rows):
            await self._database.change(bans.delete().where(which, bans.c.until <= now))
        return running

    async def ban(
        self, guild_id: int, user_id: int, until: float | None = None, entry: LogEntry | None = None
    ) -> None:
        async with self._database.write() as connection:
            await lock_people(connection)
            await lock_server(connection, guild_id)
            insert = upsert(connection, bans).on_conflict_do_nothing()
            await connection.execute(
                insert, {"guild_id": guild_id, "user_id": user_id, "until": until}
            )
            await owe_log_entry(connection, entry)

    async def unban(self, guild_id: int, user_id: int, entry: LogEntry | None = None) -> bool:
        lifting = bans.delete().where(_ban(guild_id, user_id))
        return await change_and_log(self._database, guild_id, lifting, entry)

    async def _row(self, guild_id: int) -> Any:
        rows = await self._database.rows(servers.select().where(servers.c.guild_id == guild_id))
        return rows[0] if rows else None


def _ban(guild_id: int, user_id: int) -> sa.ColumnElement[bool]:
    return (bans.c.guild_id == guild_id) & (bans.c.user_id == user_id)


async def _move_midnight(connection: AsyncConnection, guild_id: int, calendar: Calendar) -> None:
    """Today's daily race ends with its day, which a change of time zone can make longer."""
    today = races.update().filter_by(guild_id=guild_id, day=calendar.not_before, ended_at=None)
    await connection.execute(today.values(closes_at=calendar.start_of(calendar.not_before + 1)))
