"""The real `snakes run`, over the wire."""

import asyncio
import shutil
import sqlite3
import sys
from contextlib import closing

import pytest

from storage.db.address import Address
from tests.wire import payloads
from tests.wire.chaos import Chaos
from tests.wire.faults.audit import Audit
from tests.wire.faults.storm import RESULT, TIME_OUT, WIN
from tests.wire.loopback import OUTLASTING, Fault
from tests.wire.players import Channel, buttons, squares, words
from tests.wire.process import Process, hurried, snakes, until
from tests.wire.rest import SILENT_DEFER, THINKING

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")


@pytest.fixture
def database(tmp_path):
    return tmp_path / "data" / "snakes.db"


@pytest.fixture
def channel(discord):
    return Channel(discord, board="kids")


@pytest.fixture
async def bot(tmp_path, discord, channel, request):
    options = getattr(request, "param", {})
    async with Process.bot(tmp_path, discord, LOG_LEVEL="DEBUG", **options).running() as process:
        await discord.connected(channel.id)
        yield process


def once(fault, wanted="/callback"):
    faults = [fault]
    return lambda method, path, body: faults.pop() if faults and wanted in path else None


async def test_a_game_is_played_killed_and_finished_after_a_restart(
    bot, discord, channel, database
):
    audit = Audit(discord)
    await channel.play_until("Roll")
    await channel.step()
    before = channel.board["id"]
    await bot.kill()
    await bot.start()
    await until(lambda: len(discord.gateway.identifies) == 2)
    assert (await channel.step()).private == [] and channel.board["id"] == before
    await channel.play_until("Rematch")
    board = await (await channel.command(channel.host, "leaderboard")).answer()
    assert "**1 point** · 1 win" in words(board)
    assert (await audit.check(Address.of_file(database)))["wins"] == 1
    assert discord.rest.syncs == 1
    assert f"Database: {database}" in bot.log and "permissions=17901423741952" in bot.log
    with closing(sqlite3.connect(database)) as connection:
        (seed,) = connection.execute("SELECT seed FROM games").fetchone()
    assert not any(secret in bot.log for secret in (seed, payloads.TOKEN, "Traceback"))


async def test_races_and_faults_make_exactly_one_move_each(bot, discord, channel, database):
    audit = Audit(discord)
    channel.options = {"board": "steep", "dice": "d4"}
    opening = [
        await channel.command(channel.host + n * 10**6, "newgame", **channel.options)
        for n in (0, 1)
    ]
    await asyncio.gather(*(each.answer() for each in opening))
    assert sorted(len(each.private) for each in opening) == [0, 1]
    channel.host += 10**6 * bool(opening[0].private)
    await channel.play_until("Roll")
    clicks = [await channel.act() for _ in range(20)]
    await asyncio.gather(*(each.answer() for each in clicks))
    assert sorted(len(each.private) for each in clicks) == [0] + [1] * 19
    faults = [fault for fault in Fault if fault not in OUTLASTING]
    for step, fault in enumerate(faults, 3):
        discord.fault = once(fault)
        await discord.deliver(await channel.act())
        await until(lambda step=step: channel.offers["Roll"].endswith(f":{step}"))
    assert (await audit.check(Address.of_file(database)))["rolls"] == 1 + len(faults)


async def test_an_older_edit_that_lands_last_is_drawn_over(bot, discord, channel):
    await channel.play_until("Join")
    lobby = channel.board
    discord.fault = once(Fault.SLOW)
    joins = [await channel.click("Join", user, lobby) for user in (11111, 22222)]
    await asyncio.gather(*(each.answer() for each in joins))
    await until(lambda: "user11111" in words(channel.board) and "user22222" in words(channel.board))


async def test_an_older_edit_that_seemed_to_fail_is_drawn_over(bot, discord, channel):
    await bot.healthy()
    await channel.play_until("Join")
    lobby, faults = channel.board, [Fault.DROPPED_AFTER, Fault.RATE_LIMITED]

    def fail_the_older(method, path, body):
        if "user11111" in str(body) and "user22222" not in str(body):
            return faults.pop() if faults else Fault.DROPPED_BEFORE
        return None

    discord.fault = fail_the_older
    await channel.click("Join", 11111, lobby)
    # Two joins that are saved together make no older edit.
    await until(lambda: Fault.RATE_LIMITED not in faults)
    await channel.click("Join", 22222, lobby)
    await until(lambda: "Could not answer" in bot.log)
    assert not faults
    await until(lambda: "user22222" in words(channel.board))


async def test_a_stale_post_that_a_crash_left_unnoted_becomes_the_true_board(bot, discord, channel):
    await channel.play_until("Roll")
    stale = dict(channel.board)
    await channel.step()
    true = channel.offers
    discord.rest.post(channel.id, stale)
    assert "button is old" in (await channel.step()).private[0]
    await until(lambda: [*filter(None, map(buttons, channel.messages))] == [true])


async def test_a_private_answer_from_before_a_restart_is_not_taken_for_the_board(
    bot, discord, channel
):
    channel.options = {"board": "steep", "dice": "d4"}
    await channel.play_until("Roll")
    game, one = channel.offers["Roll"].split(":")[1], channel.on_turn
    other = channel.host + channel.guest - one
    click = await discord.click(channel.board, one, f"roll:{game}:3")
    command = await channel.command(other, "roll")
    assert all(await asyncio.gather(click.answer(), command.answer()))
    await channel.step()
    await bot.kill()
    await bot.start()
    await until(lambda: len(discord.gateway.identifies) == 2)
    for step, refused in enumerate((command, click), 3):
        await discord.deliver(refused)
        await until(lambda step=step: channel.offers.get("Roll") == f"roll:{game}:{step}")


async def test_a_slow_database_defers_and_the_answer_still_has_the_right_audience(
    bot, discord, channel, database
):
    await channel.play_until("Roll")
    with closing(sqlite3.connect(database)) as other:
        other.execute("BEGIN IMMEDIATE")
        move = await channel.act()
        refusal = await channel.command(11111, "roll")
        await until(lambda: move.callback and refusal.callback)
    await asyncio.gather(move.answer(), refusal.answer())
    assert (move.callback, refusal.callback) == (SILENT_DEFER, THINKING)
    assert any(squares(move.said[0]).values()) and "no seat" in refusal.private[0]
    assert all(message["embeds"] for message in channel.messages)


@posix
async def test_sigterm_finishes_the_move_in_flight(bot, discord, channel):
    await channel.play_until("Roll")
    reached = []
    discord.fault = lambda method, path, body: reached.append(path) or Fault.SLOW
    move = await channel.command(channel.on_turn, "roll")
    await until(lambda: any("callback" in path for path in reached))
    assert await bot.terminate() == 0
    assert "rolled" in words(move.said[0]) and "Traceback" not in bot.log
    assert len([m for m in channel.messages if buttons(m)]) == 1


@pytest.mark.parametrize(
    "bot", [{"program": hurried("bot.chat.gateway.heartbeat", PATIENCE=1)}], indirect=True, ids=[""]
)
async def test_a_gateway_that_dies_silently_costs_no_turn(bot, discord, channel):
    channel.options = {"timer": 10}
    await bot.healthy()
    await channel.play_until("Roll")
    discord.gateway.session(*discord.guilds).silent = True
    await until(lambda: discord.gateway.resumes)
    ping = await until(lambda: [m for m in channel.messages if m["content"]])
    assert buttons(ping[0])["Roll"].endswith(":1:ping") and not any(squares(channel.board).values())


async def test_operating_a_running_bot(bot, discord, channel, database, tmp_path):
    await channel.play_until("Roll")
    await channel.step()
    await bot.healthy()
    _, metrics = await bot.get("/metrics")
    assert (
        'snakes_events_total{event="DiceRolled"} 1.0' in metrics and "snakes_connected 1" in metrics
    )
    code, said = await snakes(tmp_path, "run", **discord.settings)
    assert code == 1 and said.startswith("Another process is using") and said.count("\n") == 1
    code, said = await snakes(tmp_path, "doctor", **discord.settings)
    assert code == 0 and "is up to date" in said and "logs in as" in said
    assert (await snakes(tmp_path, "backup", "copy.db"))[0] == 0
    copy = (tmp_path / "copy.db").read_bytes()
    code, said = await snakes(tmp_path, "backup", "copy.db")
    assert code == 1 and "already exists" in said and (tmp_path / "copy.db").read_bytes() == copy

    await bot.kill()
    shutil.rmtree(database.parent)
    database.parent.mkdir()
    shutil.copy(tmp_path / "copy.db", database)
    await bot.start()
    await until(lambda: len(discord.gateway.identifies) == 2)
    await channel.play_until("Rematch")
    assert "wins in" in words(channel.board)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"DISCORD_TOKEN": ""}, "DISCORD_TOKEN is not set"),
        ({"DISCORD_TOKEN": "wrong"}, "Discord rejected DISCORD_TOKEN"),
    ],
)
async def test_a_bot_that_cannot_start_says_why_in_one_message(
    discord, tmp_path, settings, message
):
    code, said = await snakes(tmp_path, "run", **discord.settings | settings, LOG_LEVEL="WARNING")
    assert code == 1 and said.startswith(message) and said.count("\n") == 1


@posix
async def test_a_bot_that_cannot_reach_discord_says_why_once_and_keeps_trying(discord, tmp_path):
    tries = []
    discord.fault = lambda method, path, body: tries.append(path) or Fault.DROPPED_BEFORE
    async with Process.bot(tmp_path, discord, LOG_LEVEL="WARNING").running() as bot:
        # aiohttp sends each twice.
        await until(lambda: len(tries) > 4 or not bot.alive)
        assert await bot.terminate() == 0
    assert bot.log.count("Cannot reach Discord") == 1 and "Traceback" not in bot.log


@pytest.mark.skipif(sys.platform != "linux", reason="limits another process's files")
async def test_a_short_run_of_chaos(tmp_path):
    report = await Chaos(tmp_path, seed=1, tables=6, tracks=1, longest_lock=1, patience=60).run(6)
    for aim in (WIN, TIME_OUT, RESULT):
        assert report[f"kills between {aim} and its message"] == 1
    assert report["picks in races"] and report["results posted"]
    assert report["tile steps, roll"] and report["tile steps, submit"]
