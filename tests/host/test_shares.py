"""A server that takes more than its share of the event loop gets only what others leave."""

import asyncio
import time

import pytest

from bot.host.lane import Lane
from bot.host.shares import MEMORY, PATIENCE, Shares
from engine import preset
from tests.engine.chained import chained_board
from tests.wire.virtual_time import in_virtual_time

GREEDY, MODEST = 1, 2


def new_shares(writing=()):
    shares = Shares(time.monotonic, writing)
    shares.charge(GREEDY, MEMORY)
    return shares


async def work(steps, milliseconds, gap=0):
    """Each step holds the event loop."""
    for _ in range(steps):
        asyncio.get_running_loop()._clock.milliseconds += milliseconds
        await asyncio.sleep(gap)


async def timed(shares, guild_id, *how):
    """In milliseconds."""
    began = time.monotonic()
    await shares.run(guild_id, work, *how)
    return round((time.monotonic() - began) * 1000)


@pytest.mark.parametrize("charged_before", [True, False])
@in_virtual_time
async def test_a_move_does_not_queue_behind_a_greedy_servers_requests(charged_before):
    shares = new_shares() if charged_before else Shares(time.monotonic, ())
    requests = [asyncio.create_task(timed(shares, GREEDY, 100, 10)) for _ in range(4)]
    await asyncio.sleep(0.1 if charged_before else 1.5)
    assert await timed(shares, MODEST, 10, 1) == 10
    await asyncio.gather(*requests)


@in_virtual_time
async def test_a_greedy_server_alone_loses_no_time():
    shares = new_shares()
    assert max(await asyncio.gather(*(timed(shares, GREEDY, 5, 10) for _ in range(4)))) == 200


@in_virtual_time
async def test_work_gives_way_for_a_second_at_most_and_a_server_is_soon_forgiven():
    shares = new_shares()
    others = asyncio.create_task(timed(shares, MODEST, 30_000, 0, 0.002))
    await asyncio.sleep(0.01)
    assert await timed(shares, GREEDY, 3, 0) == PATIENCE * 1000
    await asyncio.sleep(3 * MEMORY)
    assert await timed(shares, GREEDY, 3, 0) == 0
    others.cancel()


@in_virtual_time
async def test_of_two_servers_over_their_share_the_lighter_goes_first():
    shares = new_shares()
    shares.charge(MODEST, MEMORY / 2)
    greedy = asyncio.create_task(timed(shares, GREEDY, 50, 10))
    await asyncio.sleep(0.1)
    assert await timed(shares, MODEST, 20, 1) <= 30
    await greedy


@in_virtual_time
async def test_a_greedy_server_waits_out_anothers_commit_but_never_inside_its_own():
    shares = new_shares(writing := {"a batch"})
    await timed(shares, MODEST, 1, 0)
    asyncio.get_running_loop().call_later(0.03, writing.clear)
    assert 30 <= await timed(shares, GREEDY, 1, 0) <= 33
    await timed(shares, MODEST, 1, 0)
    writing.add(asyncio.current_task())
    assert await timed(shares, GREEDY, 5, 0) == 0


@in_virtual_time
async def test_work_that_is_giving_way_can_be_cancelled_and_cleans_up():
    shares, lock = new_shares(), asyncio.Lock()

    async def hold():
        async with asyncio.timeout(0.2), lock:
            await work(10**6, 0, 0.001)

    greedy = asyncio.create_task(shares.run(GREEDY, hold))
    await asyncio.sleep(0.01)
    assert lock.locked()
    await timed(shares, MODEST, 100, 0, 0.002)
    assert isinstance(greedy.exception(), TimeoutError) and not lock.locked()


@in_virtual_time
async def test_a_large_boards_jobs_give_way_and_count_against_its_server():
    charged = []
    lane = Lane(charge=lambda guild_id, _seconds: charged.append(guild_id))
    async with (
        lane.turn(GREEDY, board=chained_board()) as patient,
        lane.turn(MODEST, board=preset("jungle")) as eager,
    ):
        assert patient is not eager and charged == [GREEDY]


async def test_the_database_tells_who_is_writing_or_waiting_to(store):
    database = store.database

    async def write():
        async with database.write():
            raise ZeroDivisionError

    async with database.write():
        other = asyncio.create_task(write())
        await asyncio.sleep(0)
        assert database.writing == {asyncio.current_task(), other}
    with pytest.raises(ZeroDivisionError):
        await other
    assert not database.writing
