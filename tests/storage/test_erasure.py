"""An erasure leaves nothing in SQLite's files, and does not read every race."""

import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa

from bot.app import opened
from storage import schema

NAME = "Zaphod Beeblebrox"


@pytest.fixture
async def store(sqlite_address):
    async with opened(sqlite_address) as store:
        await store.database.change(schema.names.insert().values(guild_id=1, user_id=7, name=NAME))
        yield store


def files_with_the_name(folder):
    return [file.name for file in folder.iterdir() if NAME.encode() in file.read_bytes()]


async def test_an_erased_name_is_in_no_file(store, tmp_path):
    assert files_with_the_name(tmp_path) == ["snakes.db-wal"]
    await store.erasure.forget(7)
    assert files_with_the_name(tmp_path) == []


async def test_a_purged_servers_names_are_in_no_file(store, tmp_path):
    server = {"guild_id": 1, "removed_at": 5, "season": 1, "games_opened": 0, "settings": b"{}"}
    await store.database.change(schema.servers.insert().values(server))
    await store.erasure.purge(1, 5)
    assert files_with_the_name(tmp_path) == []


async def test_a_long_read_only_puts_it_off(store, sqlite_address, tmp_path):
    await store.erasure.empty_log()
    with closing(sqlite3.connect(sqlite_address.path)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM names").fetchall()
        await store.erasure.forget(7)
        assert files_with_the_name(tmp_path)
    await store.erasure.empty_log()
    assert files_with_the_name(tmp_path) == []


async def test_an_erasure_scans_no_table_that_grows_with_play(store, sqlite_address):
    statements = []

    def note(_connection, _cursor, statement, values, *_rest):
        statements.append((statement, values))

    sa.event.listen(sa.Engine, "before_cursor_execute", note)
    try:
        await store.erasure.forget(7)
    finally:
        sa.event.remove(sa.Engine, "before_cursor_execute", note)
    with closing(sqlite3.connect(sqlite_address.path)) as connection:
        steps = [
            step
            for statement, values in statements
            for *_, step in connection.execute(f"EXPLAIN QUERY PLAN {statement}", values)
        ]
    assert any("races_by_host_id" in step for step in steps)
    scans = {step for step in steps if step.startswith("SCAN") and "_live" not in step}
    # `news` holds only what is still owed, so it does not grow with the history.
    assert scans == {"SCAN servers", "SCAN news"}
