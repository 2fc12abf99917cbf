"""SIGTERM ends the process in time, whatever it is doing."""

import asyncio
import sqlite3
import sys
from contextlib import closing, suppress

import aiohttp
import pytest
import sqlalchemy as sa

from bot.app import STOP_PATIENCE, _watched
from bot.chat.sending.trouble import TROUBLE, in_time
from bot.operating.settings import Settings
from tests.wire.network import HANG, Trip
from tests.wire.outages import FailingNetwork, Greeting, running
from tests.wire.process import Process, until
from tests.wire.virtual_time import in_virtual_time

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs signals")

# The real command, with something in its process that never ends. It is given less time to stop.
HUNG = """
import asyncio, logging, threading, time
from bot import __main__, app

class Hang(logging.Handler):
    def emit(self, record):
        if record.msg.startswith("Database"):
            threading.Thread(target=time.sleep, args=[600]).start()
            asyncio.get_running_loop().call_soon(lambda: print("hung") or time.sleep(600))

app.STOP_PATIENCE = 1
app.log.addHandler(Hang())
__main__.main()
"""
SLOW_TO_LOAD = """
import sys, time
from bot import __main__

sys.addaudithook(lambda event, args: event == "import" and args[0] == "bot.cli"
                 and (print("hung") or time.sleep(600)))
__main__.main()
"""


@posix
async def test_sigterm_during_the_gateways_handshake(discord, tmp_path):
    channel = discord.add_channel()
    async with Process.bot(tmp_path, discord).running() as bot:
        await discord.connected(channel)
        await until(lambda: "has connected to Gateway" in bot.log)
        discord.gateway.greets = False
        discord.gateway.drop()
        await until(lambda: discord.gateway.sockets == 2)
        assert await bot.terminate() == 0
    assert bot.log.endswith("Stopped\n") and "ERROR" not in bot.log


@posix
async def test_sigterm_while_a_migration_waits_for_the_database(discord, tmp_path):
    (tmp_path / "data").mkdir()
    with closing(sqlite3.connect(tmp_path / "data" / "snakes.db")) as other:
        other.execute("PRAGMA journal_mode=WAL")
        other.execute("BEGIN IMMEDIATE")
        async with Process.bot(tmp_path, discord).running() as bot:
            await until((tmp_path / "data" / "snakes.db.lock").exists)
            assert await bot.terminate() == 0
    assert "Traceback" not in bot.log and not discord.statuses


@posix
@pytest.mark.parametrize("script", [HUNG, SLOW_TO_LOAD], ids=["loop and thread", "loading"])
async def test_sigterm_when_the_process_is_hung(discord, tmp_path, script):
    program = (sys.executable, "-c", script)
    async with Process(tmp_path, "run", program=program, **discord.settings).running() as bot:
        await until(lambda: "hung" in bot.log)
        assert await bot.terminate() == 0


@pytest.mark.parametrize(
    "stage", ["GET /users", "PUT /applications", Greeting.SILENCE, Greeting.BAD_GATEWAY]
)
@in_virtual_time
async def test_connecting_is_given_up_at_any_stage(tmp_path, stage):
    discord = FailingNetwork()
    if isinstance(stage, str):
        discord.route = lambda request: HANG if request.matches(stage) else Trip()
    async with asyncio.timeout(None) as limit, running(tmp_path, discord) as (_, task):
        if isinstance(stage, Greeting):
            discord.usual = stage
            discord.sockets[-1].drop()
            await asyncio.sleep(5)
        limit.reschedule(asyncio.get_running_loop().time() + 1)
    assert task.cancelled()


@in_virtual_time
async def test_work_that_outlives_its_cancellation_is_left_behind(tmp_path):
    async def stubborn():
        with suppress(asyncio.CancelledError):
            await asyncio.sleep(600)
        await asyncio.sleep(600)

    async with asyncio.timeout(None) as limit, running(tmp_path, FailingNetwork()) as (bot, _):
        bot.services.tasks.spawn(stubborn())
        limit.reschedule(asyncio.get_running_loop().time() + STOP_PATIENCE)


async def test_upkeep_lets_go_of_the_database_before_it_is_closed(tmp_path):
    settings = Settings(_env_file=None, database_url=f"sqlite:///{tmp_path}/snakes.db")
    stopped_by_then = []
    async with _watched(settings) as (store, _watch):
        await asyncio.sleep(0)  # The upkeep begins its first query.
        (upkeep,) = (t for t in asyncio.all_tasks() if t.get_coro().__name__ == "look_after")
        writer = store.database._writer.sync_engine
        sa.event.listen(writer, "engine_disposed", lambda _: stopped_by_then.append(upkeep.done()))
    assert stopped_by_then == [True]


async def test_a_request_that_meets_the_closed_session_is_only_trouble():
    await (session := aiohttp.ClientSession()).close()
    with pytest.raises(TROUBLE):
        await in_time(session.get("http://127.0.0.1/"))
