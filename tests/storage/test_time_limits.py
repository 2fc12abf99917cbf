"""A stuck connection to PostgreSQL is given up, and keeps no lock. Long work is left to finish."""

import asyncio
from contextlib import ExitStack

import pytest
import sqlalchemy as sa

from storage.admin.transfer import copy_database
from storage.db import time_limits
from storage.db.address import Address
from storage.db.database import Database, lock_people
from storage.db.migrate import migrate
from storage.db.notes import Notes
from storage.db.time_limits import Limits
from storage.db.watch import is_outage
from tests.postgres import Proxy
from tests.storage.test_released import restore

LONG = 600
AMPLE = Limits(LONG, LONG, LONG, LONG)


@pytest.fixture(params=["direct", "pgbouncer"])
async def proxy(request, postgres):
    with ExitStack() as stack:
        port = postgres.port
        if request.param == "pgbouncer":
            port = stack.enter_context(postgres.pgbouncer())
        async with Proxy(port).serving() as proxy:
            yield proxy


@pytest.fixture
async def connect(postgres, migrated_database, proxy):
    """Opens the test's database through the proxy, with only the given limits short."""
    url = postgres.new_database(migrated_database).replace(f":{postgres.port}/", f":{proxy.port}/")
    opened = []

    def connect(**short):
        opened.append(Database(Address.parse(url), AMPLE._replace(**short)))
        return opened[-1]

    yield connect
    for database in opened:
        await database.close()


async def fails_as_an_outage(work, match=None):
    with pytest.raises(sa.exc.DBAPIError, match=match) as failure:
        await asyncio.wait_for(work, 20)
    assert is_outage(failure.value)


async def test_a_connection_cut_before_commit_is_given_up_and_its_row_is_freed(connect, proxy):
    await Notes(connect()).put("row", "first")
    database = connect(idle=0.4, silence=0.6)
    proxy.stick_at(b"COMMIT")
    await fails_as_an_outage(Notes(database).put("row", "lost"))
    assert await Notes(database).get("row") == "first"
    await Notes(database).put("row", "second")
    assert await Notes(database).get("row") == "second"


@pytest.mark.parametrize("marker", [b"version()", b"SET LOCAL", b"FROM notes"])
async def test_a_read_that_gets_no_answer_is_given_up(connect, proxy, marker):
    proxy.stick_at(marker)
    await fails_as_an_outage(Notes(connect(silence=0.3)).get("row"))
    assert proxy.stuck.is_set()


async def test_a_connection_that_died_or_stuck_in_the_pool_is_replaced_unnoticed(connect, proxy):
    notes = Notes(connect(silence=0.5))
    await notes.put("row", "kept")
    proxy.drop_all()
    assert await notes.get("row") == "kept"
    proxy.stick_at(b"BEGIN")
    assert await notes.get("row") == "kept" and proxy.stuck.is_set()


async def test_locks_and_statements_have_limits(connect):
    async with connect().write() as erasure:
        await lock_people(erasure, erasing=True)
        async with connect(lock=0.05).read() as move:
            await fails_as_an_outage(lock_people(move), "lock timeout")
    slow = connect(statement=0.05).rows(sa.select(sa.func.pg_sleep(LONG)))
    await fails_as_an_outage(slow, "statement timeout")


async def test_an_erasure_may_take_longer_and_the_next_write_may_not(connect):
    database = connect(statement=0.2, silence=0.4)
    slow = sa.select(sa.func.pg_sleep(0.5))
    async with database.write() as connection:
        await lock_people(connection, erasing=True)
        await connection.execute(slow)
    await fails_as_an_outage(database.change(slow))


async def test_a_migration_and_a_copy_wait_longer_than_a_move(
    postgres, migrated_database, sqlite_address, monkeypatch
):
    async def kept_waiting(url, statement, work):
        other = Database(Address.parse(url), AMPLE)
        async with other.write() as connection:
            await connection.exec_driver_sql(statement)
            working = asyncio.create_task(work)
            waits = sa.text("SELECT 1 FROM pg_locks WHERE waitstart < now() - interval '0.1 s'")
            while not working.done() and not await other.rows(waits):
                await asyncio.sleep(0.02)
        await other.close()
        return await working

    monkeypatch.setattr(time_limits, "PLAY", AMPLE._replace(lock=0.01))
    empty = Database(Address.parse(url := postgres.new_database()))
    await kept_waiting(url, f"SELECT pg_advisory_xact_lock({0x534E414B4553})", migrate(empty))
    await empty.close()
    restore("schema-0001.sql", sqlite_address)
    copy = copy_database(sqlite_address, empty.address)
    assert (await kept_waiting(url, "LOCK TABLE notes", copy))["games"]


async def test_a_mistake_in_a_query_is_no_outage(store):
    with pytest.raises(sa.exc.DBAPIError) as failure:
        await store.database.rows(sa.text("SELECT * FROM nowhere"))
    assert not is_outage(failure.value)
