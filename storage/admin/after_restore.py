"""Keeps a restored bot from doing again what it may have done since its backup was taken.

Games and races that were live may have ended and shown their seeds, so they do not count. Posts
that were due may have been made, so they are dropped. A restore only leaves a note in the file, as
that may still have an older schema. The next start acts on it.
"""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import codec
from storage.db.database import Database, upsert
from storage.db.file_checks import is_backup
from storage.league import streaks
from storage.model.calendar import week_of
from storage.model.owed import Topic
from storage.races.races import RaceStore
from storage.schema import games, news, notes, races, role_holders
from storage.servers.night_plan import plan_after, planned
from storage.servers.owed import calendar_of, drop_what_was_due, owe_week
from storage.servers.servers import lock_server
from storage.tiles.tile_races import note_restored

_NOTE = "restored"


class Held(NamedTuple):
    """A champion's role that a member holds, and the bot whose server that is."""

    guild_id: int
    user_id: int
    role_id: int
    application_id: int | None


def holders_in(database: Path) -> list[Held]:
    """As many as can be read, with those that an earlier restore has only noted so far."""
    found: list[Sequence[Any]] = []
    with suppress(sqlite3.Error), closing(sqlite3.connect(database)) as connection:
        for (note,) in connection.execute("SELECT value FROM notes WHERE name = ?", [_NOTE]):
            found += json.loads(note)
        found += connection.execute(
            "SELECT guild_id, user_id, role_id, application_id"
            " FROM role_holders LEFT JOIN servers USING (guild_id)"
        )
    return [Held(*row) for row in found]


def note_if_copied_back(database: Path) -> None:
    """A backup that a host has copied into place is a restore too."""
    with suppress(OSError, sqlite3.Error):
        with database.open("rb") as file:
            was_copied = is_backup(file)
        if was_copied:
            leave_note(database, holders_in(database))


def leave_note(copy: Path, holders: Sequence[Held]) -> None:
    """`holders` come from the database that is replaced. Discord does not tell the bot who has a
    role, so it could not otherwise take the role back from them."""
    with closing(sqlite3.connect(copy)) as connection, connection:
        note = (_NOTE, json.dumps(holders))
        connection.execute("INSERT OR REPLACE INTO notes (name, value) VALUES (?, ?)", note)


async def settle(database: Database, now: float) -> None:
    if not (found := await database.rows(notes.select().filter_by(name=_NOTE))):
        return
    # Before the note is deleted, so that the next start goes on with this after a crash.
    await _end_past_races(database, now)
    async with database.write() as connection:
        await connection.execute(notes.delete().filter_by(name=_NOTE))
        # Today's daily still counts: it cannot have closed yet, so its seed is still secret.
        live = races.c.ended_at.is_(None) & races.c.day.is_(None)
        await connection.execute(races.update().where(live).values(restored=True))
        # A final that was still to come may have been played since.
        awaited = races.c.ended_at.is_not(None) & races.c.holds
        await connection.execute(races.update().where(awaited).values(holds=False))
        await _unrank_live_games(connection)
        await _pass_over_nights(connection, now)
        await drop_what_was_due(connection, now)
        await note_restored(connection, now)
        await _take_roles_back_on_monday(connection, json.loads(found[0].value), now)


async def _end_past_races(database: Database, now: float) -> None:
    """Dailies and game nights end with no result, as closing them would post that again."""
    scheduled = races.c.day.is_not(None) | races.c.starts_at.is_not(None)
    past = races.c.ended_at.is_(None) & scheduled & (races.c.closes_at <= now)
    found = await database.rows(sa.select(*races.c["id", "guild_id", "day"]).where(past))
    async with database.write() as connection:
        await connection.execute(races.update().where(past).values(restored=True))
        for daily in (row for row in found if row.day):
            await streaks.excuse(connection, daily.guild_id, daily.day)
    stored = RaceStore(database)
    for row in found:
        if race := await stored.by_id(row.id):
            await stored.end(race, race.closes_at - 1, stopped=True)


async def _pass_over_nights(connection: AsyncConnection, now: float) -> None:
    """A night that has begun by now may have been played, so the one after it is planned."""
    with_nights = sa.select(news.c.guild_id).filter_by(kind=Topic.NIGHT)
    for guild_id in set(await connection.scalars(with_nights)):
        if (night := await planned(connection, guild_id)) and night.starts_at <= now:
            settings = codec.decode_settings((await lock_server(connection, guild_id)).settings)
            await plan_after(connection, guild_id, settings, night, now)


async def _take_roles_back_on_monday(
    connection: AsyncConnection, noted: Sequence[Sequence[Any]], now: float
) -> None:
    for guild_id, user_id, role_id, application_id in noted:
        # The backup may not know the server, and a purge finds it only by this row.
        await lock_server(connection, guild_id, application_id=application_id)
        row = {"guild_id": guild_id, "user_id": user_id, "role_id": role_id}
        await connection.execute(upsert(connection, role_holders).on_conflict_do_nothing(), row)
    for guild_id in set(await connection.scalars(sa.select(role_holders.c.guild_id))):
        today = (await calendar_of(connection, guild_id)).day_at(now)
        await owe_week(connection, guild_id, week_of(today))


async def _unrank_live_games(connection: AsyncConnection) -> None:
    live = sa.select(games.c.id, games.c.snapshot).where(games.c.ended_at.is_(None))
    for game_id, snapshot in (await connection.execute(live)).all():
        with suppress(codec.Undecodable), codec.decoding():  # A damaged game never counts.
            unranked = json.loads(snapshot) | {"ranked": False, "may_rank": False}
            update = games.update().filter_by(id=game_id)
            await connection.execute(update.values(snapshot=json.dumps(unranked).encode()))
