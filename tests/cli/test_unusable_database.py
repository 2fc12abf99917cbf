"""What the real command does with a database that is gone, unwritable or damaged."""

import os
import shutil
import sys
from datetime import date

import psutil
import pytest

from bot.operating.backups import daily_backups
from bot.operating.settings import Settings
from storage.db.file_copy import back_up
from tests.cli.test_backups import crash_after_noting, note, noted
from tests.wire.loopback import Loopback
from tests.wire.players import Channel
from tests.wire.process import NOWHERE, Process, hurried, snakes, until


@pytest.fixture
async def playing(tmp_path, database):
    async with Loopback().serving() as discord:
        channel = Channel(discord, board="classic")
        program = hurried("bot.operating.upkeep", LOOK_EVERY=0.1)
        async with Process.bot(tmp_path, discord, program=program).running() as bot:
            await discord.connected(channel.id)
            await until(lambda: "Backed up to" in bot.log)
            await channel.play_until("Roll")
            yield bot, channel


async def assert_refuses_a_move(bot, channel, cause):
    before = dict(channel.board)
    assert (await channel.step()).private and channel.board["embeds"] == before["embeds"]
    status, answer = await bot.get("/healthz")
    assert status == 503 and cause in answer
    await until(lambda: cause in bot.log)


async def assert_does_not_start(folder, cause):
    code, said = await snakes(folder, "run", DISCORD_TOKEN="x")
    assert code == 1 and cause in said and said.count("\n") == 1, said
    assert f"MEND database: {said}" in (await snakes(folder, "doctor"))[1]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not delete an open file")
async def test_no_move_is_shown_after_the_folder_is_deleted(playing, database, tmp_path):
    bot, channel = playing
    shutil.rmtree(database.parent)
    await assert_refuses_a_move(bot, channel, "was deleted")
    await bot.kill()
    await assert_does_not_start(tmp_path, "was deleted")


@pytest.mark.skipif(sys.platform != "linux", reason="sets another process's limits")
async def test_play_goes_on_once_the_disk_takes_writes_again(playing):
    bot, channel = playing
    before = bot.system.rlimit(psutil.RLIMIT_FSIZE)
    bot.system.rlimit(psutil.RLIMIT_FSIZE, (0, before[1]))
    await assert_refuses_a_move(bot, channel, "cannot be written: disk I/O error")
    bot.system.rlimit(psutil.RLIMIT_FSIZE, before)
    await bot.healthy()
    assert (await channel.step()).private == []


async def test_a_backup_copied_beside_an_old_log_is_left_whole(database, tmp_path):
    note(database, "monday")
    back_up(database, backup := tmp_path / "monday.db")
    crash_after_noting(database, "friday")
    shutil.copyfile(backup, database)
    await assert_does_not_start(tmp_path, "A backup was copied over")
    assert database.read_bytes() == backup.read_bytes()


def test_a_restore_lets_the_bot_start_again(command, database, tmp_path):
    note(database, "monday")
    backup = daily_backups(Settings()).take(date(2026, 1, 1))
    database.unlink()
    code, said = command("doctor", **NOWHERE)
    assert (
        code == 1
        and f"is gone. Go back to its newest backup with `snakes restore {backup}`" in said
    )
    (tmp_path / "snakes.db.stopped").write_text(f"{database}\nIt was deleted.\n")
    assert "MEND database: It was deleted." in command("doctor", **NOWHERE)[1]
    assert command("restore", backup)[0] == 0 and noted(database) == "monday"
    assert "ok   database" in command("doctor", **NOWHERE)[1]


def test_a_read_only_file_is_named(command, database, monkeypatch):
    database.chmod(0o444)
    if os.access(database, os.W_OK):  # Root may write to anything.
        monkeypatch.setattr(os, "access", lambda file, mode: (file, mode) != (database, os.W_OK))
    assert f"MEND database: {database} cannot be written" in command("doctor", **NOWHERE)[1]
