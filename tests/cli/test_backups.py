"""Daily backups, and going back to one."""

import asyncio
import os
import shutil
import sqlite3
import time
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from bot.operating.backups import back_up_daily
from bot.operating.settings import Settings
from storage.admin.daily_backups import DailyBackups
from storage.admin.restore import restore
from storage.db.address import Address, StorageError
from storage.db.file_copy import back_up
from storage.db.lock import sole_user
from tests.storage.test_released import restore as load_released
from tests.wire.virtual_time import in_virtual_time

HOUR = 3600


def sql(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def note(path, value):
    sql(path, f"REPLACE INTO notes VALUES ('test', '{value}')")


def noted(path):
    return sql(path, "SELECT value FROM notes")[0][0]


def crash_after_noting(database, value):
    """Leaves the value in the write-ahead log alone, as `kill -9` does."""
    with closing(sqlite3.connect(database)) as connection:
        with connection:
            connection.execute("REPLACE INTO notes VALUES ('test', ?)", [value])
        files = {file: file.read_bytes() for file in database.parent.glob(f"{database.name}*")}
    for file, content in files.items():
        file.write_bytes(content)
    assert Path(f"{database}-wal").stat().st_size


def days(folder):
    return sorted(file.name[-8:-3] for file in folder.glob("snakes-daily-*"))


async def run_for(hours, settings):
    running = asyncio.create_task(back_up_daily(settings, time.time))
    await asyncio.sleep(hours * HOUR)
    assert not running.done()
    running.cancel()


@in_virtual_time
async def test_one_a_day_across_restarts_and_only_the_newest_stay(command, database, tmp_path):
    settings, folder = Settings(backup_dir="a/b", backup_keep=3), tmp_path / "a" / "b"
    note(database, "first")
    await run_for(1, settings)
    note(database, "second")
    await run_for(1, settings)
    assert [noted(file) for file in folder.iterdir()] == ["first"]
    await run_for(4 * 24, settings)
    assert days(folder) == ["06-03", "06-04", "06-05"]


@in_virtual_time
async def test_a_failure_is_logged_and_tried_again(command, database, tmp_path, caplog):
    (folder := tmp_path / "backups").touch()
    asyncio.get_running_loop().call_later(HOUR / 2, folder.unlink)
    await run_for(1.5, Settings(backup_dir="backups"))
    assert caplog.text.count("is not a folder") == 1 and days(folder) == ["06-01"]


def test_only_its_own_files_are_deleted(database, tmp_path):
    folder = tmp_path / "backups"
    DailyBackups(shutil.copy(database, tmp_path / "snakes.db"), folder, 1).take(date(2026, 1, 1))
    backups = DailyBackups(database, folder, 1)
    others = {*folder.iterdir()}
    first = backups.take(date(2026, 1, 1))
    others |= {folder / "snakes-2020-01-01.db", folder / f"{first.name}.keep"}
    for file in (*others, Path(f"{first}.part"), Path(f"{first}.part-journal")):
        file.touch()
    second = backups.take(date(2026, 1, 2))
    assert {*folder.iterdir()} == {*others, second}


def test_neither_a_failure_nor_a_wrong_clock_costs_the_last_backup(database, tmp_path):
    backups = DailyBackups(database, tmp_path / "backups", 1)
    later = backups.take(date(2099, 1, 1))  # Which of the two clocks was wrong is unknown.
    today = backups.take(date(2026, 1, 1))
    database.write_bytes(b"damaged" * 1000)
    with pytest.raises(StorageError, match="Could not back up"):
        backups.take(date(2026, 1, 2))
    assert {*backups.folder.iterdir()} == {today, later}


def test_backups_of_a_database_that_was_lost_outlast_those_of_the_empty_one(database, tmp_path):
    backups, empty = DailyBackups(database, tmp_path / "kept", 1), database.read_bytes()
    note(database, "x" * 10_000)
    backups.take(date(2026, 6, 1))
    database.write_bytes(empty)
    for day in (2, 3):
        backups.take(date(2026, 6, day))
    assert days(backups.folder) == ["06-01", "06-03"]


def test_backups_from_a_wrong_future_crowd_out_no_true_one(database, tmp_path):
    backups = DailyBackups(database, tmp_path / "kept", 2)
    for day in (date(2036, 1, 1), date(2036, 1, 2), *(date(2026, 6, n) for n in (1, 2, 3))):
        backups.take(day)
    assert days(backups.folder) == ["01-01", "01-02", "06-02", "06-03"]


@pytest.mark.skipif(getattr(os, "geteuid", lambda: 1)(), reason="only root can give files away")
def test_what_root_restores_on_a_new_host_belongs_to_the_folders_owner(migrated_file, tmp_path):
    (home := tmp_path / "home").mkdir()
    os.chown(home, 61234, 61234)
    restore(migrated_file, home / "data" / "snakes.db")
    assert {each.stat().st_uid for each in home.rglob("*")} == {61234}


def test_a_backup_needs_no_write_lock(database, tmp_path):
    with closing(sqlite3.connect(database)) as writer:
        writer.execute("INSERT INTO notes VALUES ('test', 'unsaved')")
        file = DailyBackups(database, tmp_path, 1).take(date(2026, 1, 1))
    assert sql(file, "SELECT * FROM notes") == []


def test_postgresql_is_told_what_to_use(command, caplog):
    url = "postgresql://127.0.0.1:9/snakes"
    asyncio.run(back_up_daily(Settings(backup_dir="backups", database_url=url), time.time))
    assert "BACKUP_DIR is for SQLite" in caplog.text and "pg_dump" in caplog.text
    code, said = command("restore", "any.db", DATABASE_URL=url)
    assert code == 1 and "pg_restore" in said


def test_doctor_looks_at_the_backups(command, database, tmp_path):
    file = DailyBackups(database, tmp_path / "backups", 1).take(date(2026, 1, 1))
    nowhere = {"DISCORD_API_BASE": "http://127.0.0.1:9/api/v10"}
    assert f"the newest is {file}" in command("doctor", BACKUP_DIR="backups", **nowhere)[1]
    assert "MEND backups" in command("doctor", BACKUP_DIR=str(file), **nowhere)[1]


def test_a_restore_keeps_what_it_replaces_with_its_log(command, database, tmp_path):
    note(database, "monday")
    back_up(database, backup := tmp_path / "monday.db")
    before = backup.read_bytes()
    crash_after_noting(database, "friday")
    code, said = command("restore", backup)
    assert code == 0 and f"kept as {database}.replaced-1 with {database}.replaced-1-wal" in said
    assert noted(database) == "monday" and backup.read_bytes() == before
    assert command("restore", f"{database}.replaced-1")[0] == 0
    assert (noted(database), noted(f"{database}.replaced-2")) == ("friday", "monday")


@pytest.mark.parametrize("state", ["damaged", "gone, but for its log"])
def test_a_first_release_replaces_a_database_in_any_state(command, database, sqlite_address, state):
    load_released("schema-0001.sql", sqlite_address)
    crash_after_noting(database, "friday")
    database.write_bytes(b"damaged") if state == "damaged" else database.unlink()
    assert command("restore", sqlite_address.path)[0] == 0
    everything = "SELECT * FROM games, notes WHERE notes.name != 'restored'"
    assert sql(database, everything) == sql(sqlite_address.path, everything)
    assert sql(database, "PRAGMA integrity_check") == [("ok",)]


def swap_an_index(file):
    """Only SQLite's full check compares an index with its table."""
    sql(file, "INSERT INTO seats VALUES (1, 2, 3, 1, 0)")
    with closing(sqlite3.connect(file)) as connection, connection:
        connection.execute("PRAGMA writable_schema=ON")
        connection.execute(
            "UPDATE sqlite_master SET sql = replace(sql, '(user_id)', '(seat)') "
            "WHERE name = 'seats_by_user'"
        )


@pytest.mark.parametrize(
    ("spoil", "why"),
    [
        (Path.unlink, "There is no file"),
        (lambda file: file.write_bytes(b""), "not a backup of this bot"),
        (lambda file: file.write_bytes(b"PK" * 900), "file is not a database"),
        (lambda file: file.write_bytes(file.read_bytes()[:50_000]), "malformed"),
        (swap_an_index, "missing from index"),
        (lambda file: sql(file, "DROP TABLE games"), "not a backup of this bot"),
        (lambda file: sql(file, "UPDATE alembic_version SET version_num = '9999'"), "newer"),
    ],
)
def test_a_bad_file_changes_nothing(command, database, tmp_path, spoil, why):
    back_up(database, backup := tmp_path / "monday.db")
    spoil(backup)
    before = database.read_bytes()
    code, said = command("restore", backup)
    assert code == 1 and why in said and said.count("\n") == 1
    assert database.read_bytes() == before
    assert {file.name for file in database.parent.iterdir()} <= {"snakes.db", "snakes.db.lock"}


def test_a_restore_is_refused_while_the_bot_runs_and_onto_itself(command, database, migrated_file):
    with sole_user(Address.of_file(database)):
        code, said = command("restore", migrated_file)
    assert code == 1 and "Stop it first" in said
    assert "is the database itself" in command("restore", database)[1]
