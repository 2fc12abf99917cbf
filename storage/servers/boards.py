"""Servers' own boards, found by name whatever its case."""

import asyncio
from typing import Any

import sqlalchemy as sa

from engine import Board
from storage import codec
from storage.db.database import Database, lock_people
from storage.model.log_entry import LogEntry
from storage.schema import boards
from storage.servers.owed import owe_log_entry
from storage.servers.servers import change_and_log, lock_server

MAX_BOARDS = 25


class NameTaken(Exception):
    pass


class TooManyBoards(Exception):
    pass


class BoardStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def add(
        self, guild_id: int, board: Board, overwrite: bool = False, entry: LogEntry | None = None
    ) -> None:
        name = board.name.casefold()
        async with self._database.write() as connection:
            await lock_people(connection)
            await lock_server(connection, guild_id)
            if overwrite:
                await connection.execute(boards.delete().where(_named(guild_id, name)))
            names = (await connection.scalars(_names(guild_id))).all()
            if name in names:
                raise NameTaken
            if len(names) >= MAX_BOARDS:
                raise TooManyBoards
            row = {"guild_id": guild_id, "name": name, "board": codec.encode(board)}
            await connection.execute(boards.insert(), row)
            await owe_log_entry(connection, entry)

    async def remove(self, guild_id: int, name: str, entry: LogEntry | None = None) -> bool:
        removing = boards.delete().where(_named(guild_id, name))
        return await change_and_log(self._database, guild_id, removing, entry)

    async def get(self, guild_id: int, name: str) -> Board | None:
        rows = await self._database.rows(boards.select().where(_named(guild_id, name)))
        return _board(rows[0]) if rows else None

    async def names(self, guild_id: int) -> list[str]:
        return [row.name for row in await self._database.rows(_names(guild_id))]

    async def all(self, guild_id: int) -> list[Board]:
        query = boards.select().where(boards.c.guild_id == guild_id).order_by(boards.c.name)
        found = []
        for row in await self._database.rows(query):
            # Decoding a large board takes milliseconds, so let other tasks run.
            await asyncio.sleep(0)
            found.append(_board(row))
        return list(filter(None, found))

    async def with_damaged_boards(self) -> list[int]:
        rows = await self._database.rows(boards.select())
        return sorted({row.guild_id for row in rows if not _board(row)})


def _board(row: Any) -> Board | None:
    """A damaged one counts as missing, and can still be removed by its name."""
    try:
        return codec.decode(Board, row.board)
    except codec.Undecodable:
        return None


def _names(guild_id: int) -> sa.Executable:
    return sa.select(boards.c.name).where(boards.c.guild_id == guild_id).order_by(boards.c.name)


def _named(guild_id: int, name: str) -> sa.ColumnElement[bool]:
    return (boards.c.guild_id == guild_id) & (boards.c.name == name.casefold())
