"""Backups are taken unless they are turned off."""

import asyncio
import time
from datetime import date

import pytest

from bot.operating.backups import back_up_daily, daily_backups
from bot.operating.settings import Settings
from storage.db import stop_note
from storage.db.address import StorageError
from tests.cli.test_backups import days, run_for
from tests.wire.process import NOWHERE
from tests.wire.virtual_time import in_virtual_time


@in_virtual_time
async def test_by_default_they_go_beside_the_database(command, database):
    await run_for(1, Settings())
    assert days(database.parent / "backups") == ["06-01"]


@pytest.mark.parametrize("word", ["off", "OFF", " Off ", '"off"'])
def test_off_takes_none(command, database, tmp_path, monkeypatch, word):
    monkeypatch.setenv("BACKUP_DIR", word)
    asyncio.run(back_up_daily(Settings(), time.time))
    assert [*tmp_path.iterdir()] == [database.parent] and [*database.parent.iterdir()] == [database]
    assert "ok   backups: none are taken" in command("doctor", BACKUP_DIR=word, **NOWHERE)[1]


@pytest.mark.parametrize(
    "word", ["false", "No", "0", "none", "disabled", "of", "off.", "true", "1"]
)
def test_a_near_miss_is_not_a_folder(command, tmp_path, word):
    code, said = command("doctor", BACKUP_DIR=word, **NOWHERE)
    assert code == 1 and "BACKUP_DIR: should be a folder, or off" in said
    assert Settings(backup_dir=f"./{word}").backup_folder == tmp_path / word


@pytest.mark.parametrize("word", ["", "off"])
def test_postgresql_gets_no_backup_and_no_warning(command, caplog, word):
    url = "postgresql://127.0.0.1:9/snakes"
    asyncio.run(back_up_daily(Settings(database_url=url, backup_dir=word), time.time))
    assert not caplog.records
    assert "MEND backups" not in command("doctor", DATABASE_URL=url, BACKUP_DIR=word, **NOWHERE)[1]


def test_a_spoilt_database_is_not_backed_up(command, database):
    stop_note.write(database, "It was overwritten.")
    with pytest.raises(StorageError, match="overwritten"):
        daily_backups(Settings()).take(date(2026, 1, 1))
