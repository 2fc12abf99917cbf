"""Keeps whatever was live in a restored backup from counting.

Those games and races may have ended after the backup was taken, and shown their seeds. A restore
only leaves a note in the file, as that may still have an older schema. The next start acts on it.
"""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import codec
from storage.db.database import Database, upsert
from storage.league import streaks
from storage.model.calendar import week_of
from storage.schema import games, notes, races, role_holders
from storage.servers.owed import calendar_of, owe_week

_NOTE = "restored"


def holders_in(database: Path) -> list[tuple[int, int, int]]:
    """Who holds a champion's role, by server, user and role. Empty if the file is damaged."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(database)) as connection:
        return connection.execute("SELECT guild_id, user_id, role_id FROM role_holders").fetchall()
    return []


def leave_note(copy: Path, holders: Sequence[tuple[int, int, int]]) -> None:
    """`holders` come from the database that is replaced. Discord does not tell the bot who has a
    role, so it could not otherwise take the role back from them."""
    with closing(sqlite3.connect(copy)) as connection, connection:
        note = (_NOTE, json.dumps(holders))
        connection.execute("INSERT OR REPLACE INTO notes (name, value) VALUES (?, ?)", note)


async def settle(database: Database, now: float) -> None:
    if not (found := await database.rows(notes.select().filter_by(name=_NOTE))):
        return
    async with database.write() as connection:
        await connection.execute(notes.delete().filter_by(name=_NOTE))
        unsettled = races.c.ended_at.is_(None) | races.c.holds
        await connection.execute(races.update().where(unsettled).values(restored=True))
        dailies = sa.select(*races.c["guild_id", "day"]).where(unsettled, races.c.day.is_not(None))
        for guild_id, day in (await connection.execute(dailies)).all():
            await streaks.excuse(connection, guild_id, day)
        await _unrank_live_games(connection)
        for guild_id, user_id, role_id in json.loads(found[0].value):
            row = {"guild_id": guild_id, "user_id": user_id, "role_id": role_id}
            await connection.execute(upsert(connection, role_holders).on_conflict_do_nothing(), row)
            today = (await calendar_of(connection, guild_id)).day_at(now)
            await owe_week(connection, guild_id, week_of(today))


async def _unrank_live_games(connection: AsyncConnection) -> None:
    live = sa.select(games.c.id, games.c.snapshot).where(games.c.ended_at.is_(None))
    for game_id, snapshot in (await connection.execute(live)).all():
        with suppress(codec.Undecodable), codec.decoding():  # A damaged game never counts.
            unranked = json.loads(snapshot) | {"ranked": False, "may_rank": False}
            update = games.update().filter_by(id=game_id)
            await connection.execute(update.values(snapshot=json.dumps(unranked).encode()))
