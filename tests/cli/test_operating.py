import re
import sqlite3
from contextlib import closing

import pytest
from typer.testing import CliRunner

from bot.app import opened
from bot.cli import cli
from storage import schema
from storage.admin.transfer import copy_database
from storage.db.address import Address, StorageError
from tests.storage.test_released import RELEASED, restore
from tests.wire.process import snakes

RELEASED_TABLES = re.findall(r"CREATE TABLE (\w+)", (RELEASED / "schema-0001.sql").read_text())


async def everything(address):
    async with opened(address) as store:
        tables = schema.metadata.sorted_tables
        return {t.name: sorted(map(repr, await store.database.rows(t.select()))) for t in tables}


async def test_copy_db_moves_everything_once(sqlite_address, postgres, tmp_path):
    restore("schema-0001.sql", sqlite_address)
    url = postgres.new_database()
    async with opened(sqlite_address):
        with pytest.raises(StorageError, match="Another process is using"):
            await copy_database(sqlite_address, Address.parse(url))
    code, said = await snakes(tmp_path, "copy-db", "sqlite:///snakes.db", url)
    assert code == 0 and "Copied and checked" in said, said
    source = await everything(sqlite_address)
    assert await everything(Address.parse(url)) == source
    assert all(rows for name, rows in source.items() if name in RELEASED_TABLES)
    with pytest.raises(StorageError, match="already holds data"):
        await copy_database(sqlite_address, Address.parse(url))


async def test_doctor_says_what_to_mend_and_changes_nothing(sqlite_address, tmp_path):
    restore("schema-0001.sql", sqlite_address)
    with closing(sqlite3.connect(sqlite_address.path)) as connection, connection:
        connection.execute("UPDATE alembic_version SET version_num = '9999'")
    code, said = await snakes(tmp_path, "doctor", DATABASE_URL="sqlite:///snakes.db")
    assert code == 1 and "MEND database: The database comes from a newer release" in said
    assert "MEND token: DISCORD_TOKEN is not set" in said


async def test_an_unreachable_postgresql_is_one_message_without_its_password(tmp_path):
    url = "postgresql://me:hunter2@secret@127.0.0.1:9/snakes"
    code, said = await snakes(tmp_path, "run", DATABASE_URL=url, DISCORD_TOKEN="x")
    assert code == 1 and said.startswith("Cannot use the database") and said.count("\n") == 1
    assert "hunter2" not in said and "secret" not in said


@pytest.mark.parametrize(
    "addresses",
    [
        ["snakes.db", "postgresql://me:Xq7@Zk9@127.0.0.1:9/snakes"],
        ["snakes.db", "postgresql://me:Xq7", "Zk9@127.0.0.1:9/snakes"],
        ["postgresql:/me:Xq7@Zk9@127.0.0.1:9/snakes", "postgresql://127.0.0.1:9/snakes"],
    ],
)
def test_copy_db_prints_no_part_of_a_password(addresses, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "snakes.db").touch()
    result = CliRunner().invoke(cli, ["copy-db", *addresses])
    assert result.exit_code == 1 and result.output.count("\n") == 1
    assert "Xq7" not in result.output and "Zk9" not in result.output
