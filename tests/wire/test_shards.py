"""Past one machine: two processes on one PostgreSQL."""

import asyncio
from contextlib import AsyncExitStack
from itertools import pairwise

import aiohttp

from bot import app
from bot.chat.gateway.connection import stay_connected
from storage.db.address import Address
from tests.wire import payloads
from tests.wire.faults.audit import Audit
from tests.wire.outages import FailingNetwork
from tests.wire.players import Channel
from tests.wire.process import Process, hurried, until
from tests.wire.virtual_time import in_virtual_time


async def test_two_processes_share_the_servers_and_lose_nothing(discord, postgres, tmp_path):
    url, audit, identifies = postgres.new_database(), Audit(discord), discord.gateway.identifies
    channels = [Channel(discord, guild, board="steep", dice="d4", timer=0) for guild in range(6)]

    def process(count, ids):
        settings = {"DATABASE_URL": url, "SHARD_COUNT": count, "SHARD_IDS": ids}
        program = hurried("bot.host.runtime.process_notes", IDENTIFY_GAP=0.2)
        return Process.bot(tmp_path, discord, program=program, **settings)

    async def play(players=channels):
        for channel in players:
            await channel.play_until("Roll")
            assert (await channel.step()).said[0]["embeds"]

    async with AsyncExitStack() as stack:
        first, second = [await stack.enter_async_context(process("2", n).running()) for n in "01"]
        await asyncio.gather(first.healthy(), second.healthy())
        await play()
        assert discord.rest.syncs == 1
        for each in (first, second):
            assert "snakes_deadlines 3.0" in (await each.get("/metrics"))[1]

        await second.kill()
        await second.start()
        await play(channels[0::2])
        await until(lambda: len(identifies) == 3)
        await play()

        await asyncio.to_thread(postgres.crash)
        try:
            assert "Sorry" in (await channels[0].step()).private[0]
            assert (await first.get("/healthz"))[0] == 503
        finally:
            await asyncio.to_thread(postgres.start)
        await play()

        assert [await each.terminate() for each in (first, second)] == [0, 0]
        for ids in ("0,2", "1"):
            await stack.enter_async_context(process("3", ids).running())
        await until(lambda: len(identifies) == 6, patience=60)
        await play()
    assert (await audit.check(Address.parse(url)))["rolls"] == 27


@in_virtual_time
async def test_processes_take_turns_to_identify_and_so_do_their_successors(tmp_path, monkeypatch):
    discord = FailingNetwork()
    monkeypatch.setattr(aiohttp, "ClientSession", discord.session)
    identifies = discord.gateway.identifies

    async def live(store, count, ids, until_there_are):
        bot = app.build(store, app.Placement(count, ids))
        async with bot.client as client:
            task = asyncio.create_task(stay_connected(client, payloads.TOKEN, False))
            await until(lambda: len(identifies) == until_there_are)
            await bot.finish()
            task.cancel()
            await asyncio.wait([task])

    async with app.opened(Address.of_file(tmp_path / "snakes.db")) as store:
        await asyncio.gather(live(store, 2, (0,), 2), live(store, 2, (1,), 2))
        await live(store, 2, (1,), 3)
        await asyncio.gather(live(store, 3, (0, 2), 6), live(store, 3, (1,), 6))
    assert min(later[0] - earlier[0] for earlier, later in pairwise(identifies)) >= 5


async def test_no_two_bookings_of_a_turn_are_given_the_same_one(store):
    booked = (store.notes.change("turn", lambda last: f"{last}+") for _ in range(6))
    assert len(set(await asyncio.gather(*booked))) == 6
