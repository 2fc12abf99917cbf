"""The real bot on a PostgreSQL that gets stuck or goes away: its health, its log and its game."""

import asyncio
import sys

import pytest

from tests.postgres import Proxy
from tests.wire.players import Channel
from tests.wire.process import Process, until

HURRIED = """
from bot.host.runtime import lost_time
from storage.db import database, time_limits
lost_time._TRY_EVERY, database.SLOW = 0.1, 0.7
time_limits.PLAY = time_limits.Limits(idle=1, lock=1.5, statement=1.5, silence=1.8)
from bot.__main__ import main
main()
"""


@pytest.fixture
async def playing(tmp_path, discord, postgres, migrated_database):
    async with Proxy(postgres.port).serving() as proxy:
        url = postgres.new_database(migrated_database)
        url = url.replace(f":{postgres.port}/", f":{proxy.port}/")
        program = (sys.executable, "-c", HURRIED)
        channel = Channel(discord, board="classic")
        async with Process.bot(
            tmp_path, discord, program=program, DATABASE_URL=url
        ).running() as bot:
            await discord.connected(channel.id)
            await channel.play_until("Roll")
            await bot.healthy()
            yield bot, channel, proxy


async def assert_recovers_with_one_error(bot, channel):
    await bot.healthy()
    assert not (await channel.step()).private
    assert "Traceback" not in bot.log, bot.log
    assert bot.log.count(" ERROR ") == bot.log.count("Cannot use the database") == 1, bot.log


async def test_a_move_stuck_before_its_commit_stops_the_clocks_only_for_a_while(playing):
    bot, channel, proxy = playing
    stops = bot.log.count("Clocks are stopped")
    proxy.stick_at(b"COMMIT")
    move = asyncio.create_task(channel.step())
    await until(lambda: bot.log.count("Clocks are stopped") > stops)
    status, answer = await bot.get("/healthz")
    assert (status, answer) == (503, "the clocks are stopped: the database is failing or slow\n")
    await move
    await assert_recovers_with_one_error(bot, channel)


async def test_an_outage_is_one_error_however_much_fails(playing):
    bot, channel, proxy = playing
    with proxy.away():
        for _ in range(3):
            assert (await channel.step()).private
        assert (await bot.get("/healthz"))[0] == 503
    await assert_recovers_with_one_error(bot, channel)
