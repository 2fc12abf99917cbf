"""Connections. A write is durable once `write()` has returned."""

import asyncio
from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import AbstractContextManager, asynccontextmanager, contextmanager, nullcontext
from typing import Any

import sqlalchemy as sa
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine, create_async_engine

from storage.db import time_limits
from storage.db.address import Address
from storage.errors import Busy
from storage.model.scope import Scope, Shard

PATIENCE = 5.0
# A read or a write that takes longer than this many seconds is reported as trouble.
SLOW = 3
_PEOPLE_LOCK = 0x534E414B
_OWED_TO = "owed to"


class Database:
    """`on_trouble` is called when a read or write fails or is slow, with how long ago it began.
    `overdue` counts the slow ones that are still running. `limits` are for PostgreSQL, and
    are those of play by default."""

    def __init__(self, address: Address, limits: time_limits.Limits | None = None) -> None:
        self.address = address
        # Why nothing written now would be kept. While this is set, every write is refused.
        self.unusable: str | None = None
        # Surrounds every use of a connection. `watch.py` puts its checks here.
        self.guard: Callable[[], AbstractContextManager[None]] = nullcontext
        self.on_trouble: Callable[[float], None] = lambda _seconds_ago: None
        self.on_owed: Callable[[int], None] = lambda _guild_id: None
        self.overdue = 0
        if address.path:
            # SQLite allows one writer at a time, and makes the others poll for its lock. Queueing
            # them here is fairer and cheaper.
            self._writers = asyncio.Semaphore(1)
            self._writer = _sqlite(address, connections=1)
            self._reader = _sqlite(address, connections=3)
        else:
            self._writers = asyncio.Semaphore(7)
            self._writer = self._reader = _postgres(address, connections=10)
            time_limits.enforce(self._writer, limits or time_limits.PLAY)

    @asynccontextmanager
    async def read(self) -> AsyncIterator[AsyncConnection]:
        with self._watched():
            async with self._connect(self._reader) as connection:
                yield connection

    async def rows(self, query: sa.Executable, **values: object) -> Sequence[Any]:
        async with self.read() as connection:
            return (await connection.execute(query, values)).all()

    @asynccontextmanager
    async def write(self) -> AsyncIterator[AsyncConnection]:
        """One transaction. Begin it with a write, which is what takes SQLite's lock."""
        with self._watched():
            if self.unusable:
                raise Busy(self.unusable)
            async with self._turn_to_write(), self._connect(self._writer) as connection:
                owed_to = connection.info[_OWED_TO] = set[int]()
                try:
                    yield connection
                    await connection.commit()
                except BaseException:
                    # A failed commit can leave its transaction open, and the next writer on this
                    # connection would then commit it. So the connection is thrown away.
                    await connection.invalidate()
                    raise
                finally:
                    # Even after a failure, because a commit that reports one may have landed.
                    for guild_id in owed_to:
                        self.on_owed(guild_id)

    @contextmanager
    def _watched(self) -> Iterator[None]:
        loop = asyncio.get_running_loop()
        began, slow = loop.time(), False

        def note_slow() -> None:
            nonlocal slow
            slow = True
            self.overdue += 1
            self.on_trouble(loop.time() - began)

        alarm = loop.call_later(SLOW, note_slow)
        try:
            yield
        except (sa.exc.IntegrityError, sa.exc.DataError):
            raise  # The database works, and refused these values.
        except (Busy, sa.exc.DBAPIError, sa.exc.TimeoutError):
            self.on_trouble(loop.time() - began)
            raise
        finally:
            alarm.cancel()
            self.overdue -= slow

    @asynccontextmanager
    async def _connect(self, engine: AsyncEngine) -> AsyncIterator[AsyncConnection]:
        with self.guard():
            async with engine.connect() as connection:
                yield connection

    @asynccontextmanager
    async def _turn_to_write(self) -> AsyncIterator[None]:
        try:
            async with asyncio.timeout(PATIENCE):
                await self._writers.acquire()
        except TimeoutError:
            raise Busy from None
        try:
            yield
        finally:
            self._writers.release()

    async def change(self, statement: sa.Executable) -> int:
        """Run one statement as a transaction, and return how many rows it touched."""
        async with self.write() as connection:
            return (await connection.execute(statement)).rowcount

    async def close(self) -> None:
        await self._writer.dispose()
        await self._reader.dispose()


def note_owed(connection: AsyncConnection, guild_id: int) -> None:
    """Has `Database.on_owed` called with this server once the transaction is over."""
    connection.info[_OWED_TO].add(guild_id)


def upsert(connection: AsyncConnection, table: sa.Table) -> sqlite.Insert | postgresql.Insert:
    """An insert that has `on_conflict_...`, which both databases spell alike."""
    if connection.dialect.name == "sqlite":
        return sqlite.insert(table)
    return postgresql.insert(table)


async def lock_people(connection: AsyncConnection, *, erasing: bool = False) -> None:
    """Keep an erasure from overlapping any write that stores a person's id or name.

    Take this before any other lock. SQLite needs no lock, as it has only one writer.
    """
    if connection.dialect.name == "postgresql":
        if erasing:
            await time_limits.allow(connection, time_limits.ERASING)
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
        # A connection is committed or rolled back before it returns to the pool. The pool's own
        # rollback would only cost one more call to the driver's thread.
        pool_reset_on_return=None,
        connect_args={"isolation_level": "IMMEDIATE", "timeout": PATIENCE},
    )

    @sa.event.listens_for(engine.sync_engine, "connect")
    def prepare(connection: Any, _record: object) -> None:
        cursor = connection.cursor()
        # secure_delete: an erased player must not linger in free pages.
        # fullfsync: on macOS, a plain sync leaves the write in the drive's cache.
        for pragma in ("fullfsync=ON", "journal_mode=WAL", "synchronous=FULL", "secure_delete=ON"):
            cursor.execute(f"PRAGMA {pragma}")
        cursor.close()

    return engine


def _postgres(address: Address, connections: int) -> AsyncEngine:
    defaults = {
        "connect_timeout": str(int(PATIENCE)),
        "client_encoding": "utf8",
        # Give up after about a minute on a server that vanished without closing the connection.
        "keepalives_idle": "30",
        "keepalives_interval": "10",
        "keepalives_count": "3",
        "tcp_user_timeout": "60000",
    }
    return create_async_engine(
        address.url.set(query={**defaults, **address.url.query}),
        hide_parameters=True,
        pool_size=connections,
        max_overflow=0,
        # No prepared statements. A pooler such as PgBouncer may run each transaction on another
        # of its connections, where the statement would be missing.
        connect_args={"prepare_threshold": None},
    )
