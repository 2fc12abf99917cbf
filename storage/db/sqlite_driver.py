"""aiosqlite, with one trip to its thread for each statement.

Left alone it makes up to five: to open a cursor, execute, fetch, close and roll back. Each wakes
two threads and waits a turn of the event loop, while a write holds up every other.
"""

import asyncio
import sqlite3
import sys
import threading
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Self

import aiosqlite

_ROWS_AT_A_TIME = 1000
_TIME_TO_STOP = 0.5
_STOPPING = "SQLite, stopping"


class _Cursor:
    """What SQLAlchemy uses of a cursor. The real one is kept only while it has rows to come."""

    def __init__(self, connection: "Connection") -> None:
        self._connection = connection
        self._rows: list[Any] = []
        self._open: sqlite3.Cursor | None = None
        self.description: Any = None
        self.rowcount = -1
        self.lastrowid: int | None = None

    async def __aenter__(self) -> Self:
        return self

    async def execute(self, sql: str, values: Any = ()) -> None:
        await self._connection.in_thread(lambda real: self._read(real.execute(sql, values)))

    async def executemany(self, sql: str, rows: Iterable[Any]) -> None:
        await self._connection.in_thread(lambda real: self._read(real.executemany(sql, rows)))

    async def fetchmany(self, size: int = 1) -> list[Any]:
        cursor = self._open
        while cursor and self._open and len(self._rows) < size:
            await self._connection.in_thread(lambda _: self._read(cursor))
        some, self._rows = self._rows[:size], self._rows[size:]
        return some

    async def fetchall(self) -> list[Any]:
        return await self.fetchmany(sys.maxsize)

    async def close(self) -> None:
        if cursor := self._open:
            self._open = None
            await self._connection.in_thread(lambda _: cursor.close())

    def _read(self, cursor: sqlite3.Cursor) -> None:
        rows = cursor.fetchmany(_ROWS_AT_A_TIME)
        self._rows += rows
        self._open = cursor if len(rows) == _ROWS_AT_A_TIME else None
        self.description, self.rowcount = cursor.description, cursor.rowcount
        self.lastrowid = cursor.lastrowid


class Connection(aiosqlite.Connection):
    """Takes the arguments of `sqlite3.connect`."""

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(partial(sqlite3.connect, *args, **options), _ROWS_AT_A_TIME)
        # As SQLAlchemy has it, so that a connection left open does not keep the process alive.
        self._thread.daemon = True

    def cursor(self) -> Any:
        return _Cursor(self)

    def stop(self) -> asyncio.Future[Any] | None:
        self._thread.name = _STOPPING
        return super().stop()

    async def rollback(self) -> None:
        # SQLAlchemy asks for one after every read, which opened no transaction.
        if self._conn.in_transaction:
            await super().rollback()

    async def in_thread(self, work: Callable[[sqlite3.Connection], object]) -> None:
        await self._execute(work, self._conn)  # type: ignore[no-untyped-call]


async def wait_for_threads() -> None:
    """A cancelled task leaves its connection to close alone, which needs the event loop open."""
    for thread in threading.enumerate():
        if thread.name == _STOPPING:
            await asyncio.to_thread(thread.join, _TIME_TO_STOP)
