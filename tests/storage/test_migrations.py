import asyncio
import shutil
import sqlite3
from contextlib import closing

import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from bot.app import opened
from storage import schema
from storage.db.address import Address, StorageError
from storage.db.database import Database
from storage.db.migrate import MIGRATIONS, is_current, migrate
from tests.storage.matches import store_win


def next_release(tmp_path, then):
    scripts = shutil.copytree(MIGRATIONS, tmp_path / "scripts")
    newest = max(path.name[:4] for path in (scripts / "versions").glob("*.py"))
    (scripts / "versions" / "9999.py").write_text(
        f"from alembic import op\nrevision, down_revision = '9999', '{newest}'\n"
        f"def upgrade():\n    op.execute('CREATE TABLE later (n INTEGER)')\n    {then}\n"
    )
    return scripts


async def on_connection(store, look):
    async with store.database.read() as connection:
        return await connection.run_sync(look)


async def test_the_migrations_give_the_schema(store):
    def differences(connection):
        return compare_metadata(MigrationContext.configure(connection), schema.metadata)

    assert await on_connection(store, differences) == []


async def test_a_failed_migration_leaves_no_trace(store, tmp_path):
    await store_win(store, 1, 2)
    with pytest.raises(StorageError, match="division"):
        await migrate(
            store.database, next_release(tmp_path, "op.execute('DELETE FROM games'); 1 / 0")
        )
    assert "later" not in await on_connection(store, lambda c: sa.inspect(c).get_table_names())
    assert await is_current(store.database) and await store.games.by_number(1, 1)


async def test_a_database_from_a_newer_release_is_refused(store, tmp_path):
    await migrate(store.database, next_release(tmp_path, "pass"))
    with pytest.raises(StorageError, match="newer release"):
        await migrate(store.database)


async def test_sqlite_is_backed_up_before_a_migration(sqlite_address, tmp_path):
    async with opened(sqlite_address) as store:
        await store_win(store, 1, 2)
        assert not list(tmp_path.glob("*.bak"))
        await migrate(store.database, next_release(tmp_path, "op.execute('DELETE FROM results')"))
    with closing(sqlite3.connect(*tmp_path.glob("*.bak"))) as backup:
        assert backup.execute("SELECT count(*) FROM results").fetchone() == (2,)


async def test_sqlite_commits_are_durable(sqlite_address):
    async with opened(sqlite_address) as store, store.database.write() as connection:
        read = [
            await connection.exec_driver_sql(f"PRAGMA {p}") for p in ("journal_mode", "synchronous")
        ]
        assert [result.scalar() for result in read] == ["wal", 2]


async def test_processes_that_start_together_migrate_once(postgres):
    url = postgres.new_database()
    databases = [Database(Address.parse(url)) for _ in range(4)]
    await asyncio.gather(*map(migrate, databases))
    assert await is_current(databases[0])
    for database in databases:
        await database.close()


async def test_a_file_that_is_no_database_is_refused_and_left_alone(sqlite_address):
    sqlite_address.path.write_text("shopping list " * 100)
    with pytest.raises(StorageError, match="not a database"):
        async with opened(sqlite_address):
            pass
    assert sqlite_address.path.read_text() == "shopping list " * 100
