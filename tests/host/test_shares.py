"""Past its share of the event loop, a server's heavy work gets only what others leave."""

import asyncio
import time

import pytest
import sqlalchemy as sa

from bot.host.runtime.shares import AVERAGED_OVER, LONGEST_WAIT, Shares, give_way
from bot.host.runtime.workers import Lane
from engine import preset
from tests.engine.chained import chained_board
from tests.wire.virtual_time import in_virtual_time

GREEDY, MODEST = 1, 2


def new_shares(in_sql=()):
    shares = Shares(time.monotonic, in_sql)
    with shares.heavy_job(GREEDY):
        asyncio.get_running_loop()._clock.milliseconds += AVERAGED_OVER * 1000
    return shares


async def work(steps, milliseconds, gap=0):
    """Each step holds the event loop."""
    for _ in range(steps):
        asyncio.get_running_loop()._clock.milliseconds += milliseconds
        await asyncio.sleep(gap)


async def heavy(*how):
    await give_way()
    await work(*how)


async def timed(shares, guild_id, *what):
    """In milliseconds."""
    began = time.monotonic()
    await shares.run(guild_id, *what)
    return round((time.monotonic() - began) * 1000)


async def others_never_pause(shares):
    others = asyncio.create_task(shares.run(MODEST, work, 30_000, 0, 0.002))
    await asyncio.sleep(0.01)
    return others


@pytest.mark.parametrize("charged_before", [True, False])
@pytest.mark.parametrize("mover", [MODEST, GREEDY])
@in_virtual_time
async def test_a_move_does_not_queue_behind_heavy_work(charged_before, mover):
    shares = new_shares() if charged_before else Shares(time.monotonic, ())
    requests = [asyncio.create_task(timed(shares, GREEDY, heavy, 100, 10)) for _ in range(4)]
    await asyncio.sleep(0.1 if charged_before else 1.5)
    assert await timed(shares, mover, work, 10, 1) == 10
    await asyncio.gather(*requests)


@in_virtual_time
async def test_heavy_work_alone_loses_no_time():
    shares = new_shares()
    times = await asyncio.gather(*(timed(shares, GREEDY, heavy, 5, 10) for _ in range(4)))
    assert max(times) == 200


@in_virtual_time
async def test_a_crowds_moves_are_never_held_back():
    shares = new_shares()
    others = await others_never_pause(shares)
    assert await timed(shares, GREEDY, work, 10, 0) == 0
    others.cancel()


@in_virtual_time
async def test_the_wait_is_bounded_and_a_server_is_soon_forgiven():
    shares = new_shares()
    others = await others_never_pause(shares)
    assert await timed(shares, GREEDY, heavy, 3, 0) == LONGEST_WAIT * 1000
    await asyncio.sleep(3 * AVERAGED_OVER)
    assert await timed(shares, GREEDY, heavy, 3, 0) == 0
    others.cancel()


@in_virtual_time
async def test_heavy_work_waits_out_anothers_commit_but_never_while_it_has_a_connection():
    shares = new_shares(in_sql := {"a batch"})
    await timed(shares, MODEST, work, 1, 0)
    asyncio.get_running_loop().call_later(0.03, in_sql.clear)
    assert 30 <= await timed(shares, GREEDY, heavy, 1, 0) <= 33
    await timed(shares, MODEST, work, 1, 0)
    in_sql.add(asyncio.current_task())
    assert await timed(shares, GREEDY, heavy, 5, 0) == 0


@in_virtual_time
async def test_work_that_is_giving_way_can_be_cancelled_and_cleans_up():
    shares, lock = new_shares(), asyncio.Lock()

    async def hold():
        async with asyncio.timeout(0.2), lock:
            await heavy(10**6, 0, 0.001)

    greedy = asyncio.create_task(shares.run(GREEDY, hold))
    await asyncio.sleep(0.01)
    assert lock.locked()
    await timed(shares, MODEST, work, 100, 0, 0.002)
    assert isinstance(greedy.exception(), TimeoutError) and not lock.locked()


@in_virtual_time
async def test_a_large_boards_job_puts_its_server_past_its_share_from_the_start():
    shares = Shares(time.monotonic, ())
    lane, others = Lane(charge=shares.heavy_job), await others_never_pause(shares)
    async with (
        lane.turn(GREEDY, board=chained_board()) as patient,
        lane.turn(3, board=preset("jungle")) as eager,
    ):
        assert await timed(shares, GREEDY, heavy, 3, 0) == LONGEST_WAIT * 1000
        assert await timed(shares, 3, heavy, 3, 0) == 0
    assert patient is not eager
    assert await timed(shares, GREEDY, heavy, 3, 0) == 0
    others.cancel()


@pytest.mark.parametrize("board", [chained_board(), preset("kids")], ids=["large", "small"])
@in_virtual_time
async def test_jobs_that_give_way_take_no_place_from_other_servers(board):
    shares = Shares(time.monotonic, ())
    lane, others = Lane(charge=shares.heavy_job), await others_never_pause(shares)

    async def job(guild_id, seconds=0, board=None):
        await give_way()
        async with lane.turn(guild_id, board=board):
            await asyncio.sleep(seconds)

    with shares.heavy_job(11), shares.heavy_job(12):
        starved = [asyncio.create_task(shares.run(g, job, g, 5, board)) for g in (11, 12)]
        for pause in (0.01, 1):
            await asyncio.sleep(pause)
            assert await timed(shares, 13, job, 13) == 0
        await asyncio.gather(*starved)
    others.cancel()


async def test_the_database_tells_who_has_a_connection_or_waits_for_one(store):
    database = store.database

    async def write():
        async with database.write():
            raise ZeroDivisionError

    async with database.write():
        other = asyncio.create_task(write())
        await asyncio.sleep(0)
        await database.rows(sa.select(1))
        assert asyncio.current_task() in database.users
    with pytest.raises(ZeroDivisionError):
        await other
    async with database.read():
        assert database.users == [asyncio.current_task()]
    assert not database.users
