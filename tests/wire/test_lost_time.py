"""While Discord refuses or the database fails, no clock runs, and afterwards play goes on."""

import asyncio
import sqlite3
import time

import discord
import pytest
from discord.http import Route
from sqlalchemy import event

from bot.chat.sending.rate_limits import RateLimits
from bot.chat.sending.trouble import Refused, in_time
from bot.host.runtime.scheduler import Reach
from tests.wire import payloads
from tests.wire.limits import Refusal
from tests.wire.loopback import Loopback
from tests.wire.network import HANG, Ending, Trip
from tests.wire.outages import DAY, FailingNetwork, Greeting, running
from tests.wire.players import Channel, Runner, squares
from tests.wire.simulation import EDIT, HOST, POST, simulated, stall
from tests.wire.virtual_time import in_virtual_time

LONG = 600


def moved(channel):
    return any(squares(channel.board).values())


@pytest.mark.parametrize("refusal", [Refusal.GLOBAL, Refusal.BAN, Refusal.ROUTE])
@in_virtual_time
async def test_a_long_429_is_waited_out_with_the_clocks_stopped(tmp_path, refusal):
    network = FailingNetwork()
    channel, elsewhere = Channel(network, timer=30), Channel(network, guild_number=1)
    async with running(tmp_path, network) as (bot, _):
        await channel.play_until("Roll")
        await asyncio.sleep(1)
        one_route = refusal is Refusal.ROUTE
        network.limits.refuse(refusal, LONG, POST if one_route else "")
        await asyncio.sleep(LONG - 10)
        assert network.limits.rejected == 1
        assert (await bot.services.games.latest(channel.id)).game.rolls == 0
        assert bot.availability.connected == one_route
        reach = await bot.services.scheduler.reach(network.guild_of[elsewhere.id])
        assert reach is (Reach.YES if one_route else Reach.NOT_NOW)
        await asyncio.sleep(20)
        assert bot.availability.connected and channel.pings and not moved(channel)
        assert await channel.until(lambda: moved(channel), 30)


@pytest.mark.parametrize(("refusal", "rolls"), [(Refusal.GLOBAL, 1), (Refusal.BAN, 0)])
@in_virtual_time
async def test_a_click_moves_only_if_it_can_be_answered(tmp_path, refusal, rolls):
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=30)
        channel.discord.limits.refuse(refusal, LONG)
        await asyncio.sleep(20)
        click = await channel.click("Roll", HOST)
        assert bool(await click.answer()) == bool(rolls)
        assert (await channel.truth()).game.rolls == rolls
        assert channel.discord.limits.rejected == 1


@in_virtual_time
async def test_a_brief_global_limit_only_delays_a_post(tmp_path):
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=30)
        channel.discord.limits.refuse(Refusal.GLOBAL, 16)
        assert await channel.until(lambda: channel.pings, 17)
        assert channel.discord.limits.rejected == 1


@in_virtual_time
async def test_a_board_that_is_too_old_to_edit_is_posted_afresh(tmp_path):
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=30)
        await asyncio.sleep(20)
        channel.discord.limits.refuse(Refusal.OLD_MESSAGE, LONG, EDIT)
        assert await channel.until(lambda: moved(channel), 11)
        await channel.check()


@pytest.mark.parametrize("trip", [HANG, Trip(lands=False, ending=Ending.UNAVAILABLE)])
@in_virtual_time
async def test_no_turn_is_rolled_unseen_while_discord_is_down(tmp_path, trip):
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=60)
        channel.discord.route = lambda request: trip
        await asyncio.sleep(LONG)
        assert (await channel.truth()).game.rolls == 0
        channel.discord.route = lambda request: Trip()
        assert await channel.until(lambda: channel.pings, 20) and not moved(channel)
        assert await channel.until(lambda: moved(channel), 70)


@pytest.mark.parametrize("fault", ["hang", "limit"])
@in_virtual_time
async def test_a_known_shard_count_connects_without_asking_for_advice(tmp_path, fault):
    network = FailingNetwork()
    if fault == "hang":
        network.route = lambda request: HANG if request.path == "/gateway/bot" else Trip()
    else:
        network.limits.refuse(Refusal.ROUTE, DAY, "GET /gateway/bot")
    async with running(tmp_path, network, shard_count=1) as (bot, _):
        assert bot.availability.connected


@in_virtual_time
async def test_sessions_are_rationed_even_without_discords_count(tmp_path):
    network = FailingNetwork()
    network.usual = Greeting.INVALID_SESSION
    network.limits.refuse(Refusal.ROUTE, DAY, "GET /gateway/bot")
    async with running(tmp_path, network, shard_count=2):
        await asyncio.sleep(DAY - 100)
        assert 500 < network.starts_used < 1000


def fill_disk(store, seconds):
    until = time.monotonic() + seconds

    def fail(*_):
        if time.monotonic() < until:
            raise sqlite3.OperationalError("database or disk is full")

    event.listen(store.database._writer.sync_engine, "do_execute", fail)


def mark_unusable(store, seconds):
    store.database.unusable = "the file is gone"
    asyncio.get_running_loop().call_later(seconds, setattr, store.database, "unusable", None)


outages = pytest.mark.parametrize("outage", [fill_disk, mark_unusable, stall])


@outages
@pytest.mark.parametrize("picks", [True, False], ids=["a pick meets it", "a timer meets it"])
@in_virtual_time
async def test_a_race_keeps_its_time_through_a_database_outage(tmp_path, outage, picks):
    async with simulated(tmp_path) as channel:
        await channel.command(HOST, "race", minutes=2)
        await channel.settle()
        runner = Runner(channel, channel.board)
        await (await runner.act()).answer()
        await channel.settle(5)
        race = await channel.store.races.in_channel(channel.id)
        left_before = race.closes_at - time.time()
        outage(channel.store, LONG)
        if picks:
            await runner.act()
        await asyncio.sleep(LONG + 5)
        race = await channel.store.races.by_id(race.id)
        # With nobody picking, the outage is first met when the race saves its clock, after 30 s.
        left = (left_before if picks else 90) - 5
        assert race.live and race.closes_at - time.time() == pytest.approx(left, abs=3)
        await asyncio.sleep(DAY)
        assert not (await channel.store.races.by_id(race.id)).live


@in_virtual_time
async def test_a_pick_that_lands_before_the_time_is_given_back_costs_none_of_it(tmp_path):
    async with simulated(tmp_path) as channel:
        await channel.command(HOST, "race", minutes=2)
        await channel.settle()
        runner = Runner(channel, channel.board)
        await (await runner.act()).answer()
        before = await channel.store.races.in_channel(channel.id)
        channel.store.database.unusable = "the file is gone"
        await runner.act()
        await asyncio.sleep(60.5)
        channel.store.database.unusable = None
        assert (await (await runner.pick()).answer())["embeds"]
        await asyncio.sleep(5)
        after = await channel.store.races.by_id(before.id)
        assert after.closes_at - before.closes_at == pytest.approx(60, abs=2)


@outages
@in_virtual_time
async def test_a_turn_is_not_timed_out_by_a_database_outage(tmp_path, outage):
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=30)
        outage(channel.store, LONG)
        await asyncio.sleep(LONG + 10)
        assert (await channel.truth()).game.rolls == 0
        assert await channel.until(lambda: moved(channel), 30)


@in_virtual_time
async def test_two_causes_that_overlap_are_one_loss(tmp_path):
    network = FailingNetwork()
    channel = Channel(network)
    async with running(tmp_path, network) as (bot, _):
        await (await channel.command(HOST, "race", minutes=2)).answer()
        (race,) = await bot.services.races.live_on(guild_id := network.guild_of[channel.id])
        network.limits.refuse(Refusal.BAN, 300)
        await (await channel.command(HOST, "status")).answer()
        network.sockets[-1].drop()
        await asyncio.sleep(100)
        assert network.gateway.resumes == 1
        assert await bot.services.scheduler.reach(guild_id) is Reach.NOT_NOW
        await asyncio.sleep(200)
        assert await bot.services.scheduler.reach(guild_id) is Reach.YES
        later = await bot.services.races.get(race.id)
        assert later.closes_at - race.closes_at == pytest.approx(300, abs=2)


@pytest.mark.parametrize("refusal", [Refusal.GLOBAL, Refusal.BAN])
async def test_the_real_http_client_is_held_back_too(monkeypatch, refusal):
    rate_limits, loopback = RateLimits(), Loopback()
    client = discord.Client(intents=discord.Intents.none(), http_trace=rate_limits.trace)
    async with loopback.serving(), client:
        monkeypatch.setattr(Route, "BASE", loopback.settings["DISCORD_API_BASE"])
        await client.login(payloads.TOKEN)
        loopback.limits.refuse(refusal, LONG)
        for _ in range(3):
            with pytest.raises(Refused):
                await in_time(client.application_info())
        assert loopback.limits.rejected == 1 and rate_limits.wait_to_post() > LONG / 2
        assert client.http._global_over.is_set()
