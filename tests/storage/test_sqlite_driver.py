"""The short cuts that SQLite takes give the same answers as the long way."""

import asyncio
import sqlite3
import threading

import sqlalchemy as sa

from storage.db import sqlite_driver
from storage.db.address import Address
from storage.db.database import Database
from storage.db.migrate import migrate
from storage.db.newest import is_surely_newest
from tests.wire.process import until

COUNT = sa.text(
    "WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c WHERE n < :most) "
    "SELECT n FROM c"
)


async def test_a_read_is_one_trip_and_a_long_one_is_whole_or_streamed(tmp_path, monkeypatch):
    database, trips = Database(Address.of_file(tmp_path / "any.db")), []
    for most in (1, 1000, 2500):
        assert [row.n for row in await database.rows(COUNT, most=most)] == [*range(1, most + 1)]
    async with database.read() as connection, connection.stream(COUNT, {"most": 10**15}) as endless:
        assert (await endless.fetchmany(1500))[-1].n == 1500
    trip = sqlite_driver.aiosqlite.Connection._execute
    monkeypatch.setattr("aiosqlite.Connection._execute", lambda *a: trips.append(a) or trip(*a))
    await database.rows(COUNT, most=3)
    assert len(trips) == 1
    await database.close()


async def test_closing_waits_for_a_connection_whose_task_was_cancelled(tmp_path, monkeypatch):
    """Its thread would otherwise answer a closed event loop, with a traceback."""
    threads, may_open, connect = [], threading.Event(), sqlite3.connect

    def connect_slowly(*args, **options):
        threads.append(threading.current_thread())
        may_open.wait()
        return connect(*args, **options)

    monkeypatch.setattr(sqlite3, "connect", connect_slowly)
    database = Database(Address.of_file(tmp_path / "any.db"))
    reading = asyncio.create_task(database.rows(COUNT, most=1))
    await until(lambda: threads)
    reading.cancel()
    await asyncio.wait([reading])
    asyncio.get_running_loop().call_later(0.05, may_open.set)
    await database.close()
    assert not threads[0].is_alive()


async def test_only_a_file_at_the_newest_revision_skips_migration(tmp_path):
    database = Database(Address.of_file(tmp_path / "any.db"))
    assert not await is_surely_newest(database)
    await database.rows(COUNT, most=1)
    assert not await is_surely_newest(database)
    await migrate(database)
    assert await is_surely_newest(database)
    for other in ("0001", "9999"):
        await database.change(sa.text(f"UPDATE alembic_version SET version_num = '{other}'"))
        assert not await is_surely_newest(database)
    await database.close()
