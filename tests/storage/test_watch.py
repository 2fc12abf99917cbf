"""A database that is gone, unwritable or damaged takes no write, and says why."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
import sqlalchemy as sa

from bot.app import opened
from storage.db.address import Address, StorageError
from storage.db.file_checks import log_of, require_sound
from storage.db.file_copy import back_up
from storage.db.watch import Watch
from storage.errors import Busy


@pytest.fixture
def path(tmp_path, migrated_file):
    (tmp_path / "data").mkdir()
    return Path(shutil.copy(migrated_file, tmp_path / "data" / "snakes.db"))


@pytest.fixture
async def watched(path):
    async with opened(Address.of_file(path)) as store:
        with (watch := Watch(store.database)).guarding():
            await store.notes.put("test", "before")
            yield store, watch


def backup_of(path):
    back_up(path, backup := path.with_name("backup.db"))
    return backup


@pytest.mark.parametrize(
    ("lose", "cause"),
    [
        (lambda path: shutil.rmtree(path.parent), "snakes.db was deleted or moved"),
        (Path.unlink, "snakes.db was deleted or moved"),
        (lambda path: log_of(path).unlink(), "snakes.db-wal was deleted or moved"),
        (lambda path: backup_of(path).rename(path), "was replaced by another file"),
        (lambda path: shutil.copyfile(backup_of(path), path), "was overwritten"),
        (lambda path: path.write_bytes(b""), "was overwritten"),
    ],
)
async def test_the_very_next_write_is_refused_and_so_is_the_next_start(watched, path, lose, cause):
    store, watch = watched
    lose(path)
    with pytest.raises(Busy, match=cause):
        await store.notes.put("test", "after")
    await watch.look()
    assert cause in await watch.trouble()
    with pytest.raises(StorageError, match=cause):
        require_sound(path)


async def test_a_folder_that_is_moved_back_is_used_again(watched, path, tmp_path):
    store, watch = watched
    path.parent.rename(tmp_path / "away")
    await watch.look()
    assert store.database.unusable
    (tmp_path / "away").rename(path.parent)
    await watch.look()
    await store.notes.put("test", "after")
    assert await watch.trouble() is None and not [*tmp_path.rglob("*.stopped")]


async def test_a_full_disk_is_named_on_an_idle_bot_and_passes(watched, path, monkeypatch, caplog):
    store, watch = watched
    full = shutil.disk_usage(path)._replace(free=0)
    with monkeypatch.context() as patch:
        patch.setattr(shutil, "disk_usage", lambda _folder: full)
        await watch.look()
        await watch.look()
        assert "is full" in await watch.trouble() and caplog.text.count("is full") == 1
        with pytest.raises(StorageError, match="is full"):
            require_sound(path)
    await watch.look()
    await store.notes.put("test", "after")


async def test_damage_that_a_query_meets_stops_every_write(path):
    with closing(sqlite3.connect(path)) as connection:
        query = "SELECT rootpage FROM sqlite_master WHERE name = 'bans'"
        ((page,),) = connection.execute(query)
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(b"damage")
    with pytest.raises(StorageError, match="is damaged"):
        require_sound(path)
    async with opened(Address.of_file(path)) as store:
        with (watch := Watch(store.database)).guarding():
            with pytest.raises(sa.exc.DatabaseError):
                await store.database.rows(sa.text("SELECT until FROM bans"))
            await watch.look()
            with pytest.raises(Busy, match="is damaged"):
                await store.notes.put("test", "after")


async def test_an_ordinary_failure_and_a_backup_are_no_trouble(watched, path):
    store, watch = watched
    with pytest.raises(sa.exc.IntegrityError):
        await store.database.change(sa.text("INSERT INTO notes VALUES ('test', 'again')"))
    await store.database.close()
    backup_of(path)
    await store.erasure.forget(1)
    assert await watch.trouble() is None


async def test_a_read_only_postgresql_is_named_and_passes(postgres):
    async with opened(address := Address.parse(postgres.new_database())) as store:

        async def set_read_only(value):
            async with store.database.read() as connection:
                await connection.exec_driver_sql("SET TRANSACTION READ WRITE")
                await connection.exec_driver_sql(
                    f"ALTER DATABASE {address.url.database} "
                    f"SET default_transaction_read_only = {value}"
                )
                await connection.commit()

        with (watch := Watch(store.database)).guarding():
            await set_read_only("on")
            await store.database.close()
            assert "is read-only" in await watch.trouble()
            with pytest.raises(sa.exc.DBAPIError):
                await store.notes.put("test", "refused")
            await watch.look()
            assert "read-only transaction" in store.database.unusable
            await set_read_only("off")
            await watch.look()
            await store.notes.put("test", "kept")
            assert await watch.trouble() is None


async def test_a_commit_is_flushed_from_the_drives_cache_on_macos(sqlite_address):
    async with opened(sqlite_address) as store, store.database.write() as connection:
        assert (await connection.exec_driver_sql("PRAGMA fullfsync")).scalar() == 1
