"""Connections. A write is durable once `write()` has returned."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from typing import TYPE_CHECKING, Any

import sqlalchemy as sa
from sqlalchemy.dialects import sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from storage.db import sqlite_driver
from storage.db.address import Address, StorageError
from storage.errors import Busy
from storage.model.scope import Scope, Shard

if TYPE_CHECKING:
    from sqlalchemy.dialects import postgresql

PATIENCE = 5.0
_PEOPLE_LOCK = 0x534E414B


class Database:
    def __init__(self, address: Address) -> None:
        self.address = address
        # The tasks that hold a connection or wait for one. Others queue behind them.
        self.users: list[object] = []
        if address.path:
            # SQLite has one writer. Queueing here is fairer and cheaper than its polling.
            self._writers = asyncio.Semaphore(1)
            self._writer = _sqlite(address, connections=1)
            self._reader = _sqlite(address, connections=3)
        else:
            self._writers = asyncio.Semaphore(7)
            self._writer = self._reader = _postgres(address, connections=10)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        with self._in_use():
            async with self._reader.connect() as connection:
                yield connection

    async def rows(self, query: sa.Executable, **values: object) -> Sequence[Any]:
        async with self.read() as connection:
            return (await connection.execute(query, values)).all()

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """One transaction. Begin it with a write, which is what takes SQLite's lock."""
        async with self._turn_to_write(), self._writer.connect() as connection:
            try:
                yield connection
                await connection.commit()
            except BaseException:
                # A failed commit can leave its transaction open for the next writer to land.
                await connection.invalidate()
                raise

    @asynccontextmanager
    async def _turn_to_write(self) -> AsyncIterator[None]:
        with self._in_use():
            try:
                async with asyncio.timeout(PATIENCE):
                    await self._writers.acquire()
            except TimeoutError:
                raise Busy from None
            try:
                yield
            finally:
                self._writers.release()

    @contextmanager
    def _in_use(self) -> Iterator[None]:
        self.users.append(task := asyncio.current_task())
        try:
            yield
        finally:
            self.users.remove(task)

    async def change(self, statement: sa.Executable) -> int:
        """Run one statement as a transaction, and return how many rows it touched."""
        async with self.write() as connection:
            return (await connection.execute(statement)).rowcount

    async def close(self) -> None:
        await self._writer.dispose()
        await self._reader.dispose()
        await sqlite_driver.wait_for_threads()


def upsert(connection: AsyncConnection, table: sa.Table) -> "sqlite.Insert | postgresql.Insert":
    """An insert that has `on_conflict_...`, which both databases spell alike."""
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table)
    from sqlalchemy.dialects import postgresql  # 2 MB that a small host can keep.

    return postgresql.insert(table)


async def lock_people(connection: AsyncConnection, *, erasing: bool = False) -> None:
    """An erasure runs alone among the writes that name people. Take this before any other lock.

    SQLite needs nothing, as it has one writer.
    """
    if connection.dialect.name == "postgresql":
        lock = sa.func.pg_advisory_xact_lock if erasing else sa.func.pg_advisory_xact_lock_shared
        await connection.execute(sa.select(lock(_PEOPLE_LOCK)))


def within(guild_id: sa.ColumnElement[int], scope: Scope) -> sa.ColumnElement[bool]:
    if isinstance(scope, Shard):
        return guild_id // 2**22 % scope.count == scope.id
    return guild_id == scope


def _sqlite(address: Address, connections: int) -> AsyncEngine:
    engine = create_async_engine(
        address.url,
        hide_parameters=True,
        pool_size=connections,
        max_overflow=0,
        # Every transaction is committed or rolled back already; another would cost a thread hop.
        pool_reset_on_return=None,
        connect_args={
            "isolation_level": "IMMEDIATE",
            "timeout": PATIENCE,
            "async_creator_fn": sqlite_driver.Connection,
        },
    )

    @sa.event.listens_for(engine.sync_engine, "connect")
    def prepare(connection: Any, _record: object) -> None:
        cursor = connection.cursor()
        # secure_delete: an erased player must not linger in free pages.
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "secure_delete=ON"):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    return engine


def _postgres(address: Address, connections: int) -> AsyncEngine:
    try:
        return create_async_engine(
            address.url,
            hide_parameters=True,
            pool_size=connections,
            max_overflow=0,
            pool_pre_ping=True,
            connect_args={
                "timeout": PATIENCE,
                "command_timeout": 120,
                # A pooler such as PgBouncer gives each transaction any of its connections, where a
                # named statement is missing or taken. Unnamed ones are sent with each use.
                "statement_cache_size": 0,
                "prepared_statement_name_func": lambda: "",
                **address.driver_arguments,
            },
        )
    except ModuleNotFoundError:
        raise StorageError(
            'PostgreSQL needs its extra. In the checkout, run: pip install ".[postgres]"'
        ) from None
