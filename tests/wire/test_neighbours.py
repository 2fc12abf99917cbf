"""A server that is over its share of the event loop, beside others that never pause."""

import asyncio
from contextlib import asynccontextmanager

import pytest

from bot import app
from bot.chat.requests.reply import DEFER_AFTER
from bot.host.games import time_limits
from bot.host.runtime.shares import LONGEST_WAIT
from tests.engine.chained import chained_board
from tests.wire.simulation import GUESTS, HOST, simulated
from tests.wire.virtual_time import in_virtual_time


@pytest.fixture
def built(monkeypatch):
    bots, build = [], app.build

    def keep(*args, **options):
        bots.append(build(*args, **options))
        return bots[0]

    monkeypatch.setattr(app, "build", keep)
    return bots


def server_of(channel):
    return next(
        guild for guild, channels in channel.discord.guilds.items() if channel.id in channels
    )


@asynccontextmanager
async def crowded(bot, channel):
    async def never_pause():
        while True:
            await asyncio.sleep(0.002)

    others = asyncio.create_task(bot.services.shares.run(0, never_pause))
    with bot.services.shares.heavy_job(server_of(channel)):
        yield
    others.cancel()


@in_virtual_time
async def test_its_lists_wait_and_its_moves_do_not(tmp_path, built):
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=0)
        async with crowded(built[0], channel):
            listed, rolled = (
                await channel.command(HOST, "history"),
                await channel.click("Roll", HOST),
            )
            await channel.settle(2)
        assert rolled.latency < 0.2 < LONGEST_WAIT <= listed.latency < DEFER_AFTER


@in_virtual_time
async def test_a_long_chain_waits_but_no_timer_or_later_click_overtakes_it(tmp_path, built):
    async with simulated(tmp_path) as channel:
        await channel.store.boards.add(server_of(channel), chained_board())
        await channel.start_game(board="chained", timer=60)
        for player in (HOST, GUESTS[0]):  # From 384, every roll but a six takes a long chain.
            await channel.click("Roll", player)
            await channel.settle()
        channel.dice.load(5, 5)
        await asyncio.sleep(30)
        due_at = time_limits.auto_roll_at(await built[0].services.matches.latest(channel.id))
        await asyncio.sleep(due_at - built[0].services.time.now() - 0.3)
        async with crowded(built[0], channel):
            first = await channel.click("Roll", HOST)
            await asyncio.sleep(0.1)
            second = await channel.command(GUESTS[0], "roll")
            await channel.settle(3)
        match = await built[0].services.matches.latest(channel.id)
        assert (first.private, second.private) == ([], [])
        assert (match.game.rolls, match.seats[0].missed) == (4, 0)
        assert first.latency == pytest.approx(2 * LONGEST_WAIT) and first.latency < DEFER_AFTER
        await channel.check()


@in_virtual_time
async def test_nothing_waits_once_the_bot_is_stopping(tmp_path, built):
    async with simulated(tmp_path) as channel:
        await channel.store.boards.add(server_of(channel), chained_board())
        await channel.start_game(board="chained", timer=60)
        players = (HOST, GUESTS[0])
        for player in players:
            await channel.click("Roll", player)
            await channel.settle()
        channel.dice.load(*[5] * 8)
        async with crowded(built[0], channel):
            for player in players * 4:
                await channel.command(player, "roll")
                await asyncio.sleep(0.05)
            await built[0].finish()
        assert (await channel.truth()).game.rolls == 10
