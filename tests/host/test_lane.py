"""The lane is fair and bounded, and its workers end when they should."""

import asyncio
import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from bot.host.denial import Denied
from bot.host.games.odds_cache import OddsCache
from bot.host.games.pictures import Pictures
from bot.host.runtime.worker_processes import Workers
from bot.host.runtime.workers import LONG_SHARE, QUICK_SHARE, Lane
from engine import Board, BoardError, new_game
from tests.needs import ROOT
from tests.wire.process import until
from tests.wire.virtual_time import in_virtual_time


async def job(lane, guild_id, seconds=1, **kind):
    """Returns when its turn began, in seconds from its asking."""
    asked = time.monotonic()
    async with lane.turn(guild_id, **kind):
        began = time.monotonic()
        await asyncio.sleep(seconds)
    return round(began - asked)


async def fill(lane, guild_id, count=QUICK_SHARE, **kind):
    jobs = [asyncio.create_task(job(lane, guild_id, **kind)) for _ in range(count)]
    await asyncio.sleep(0)
    return asyncio.gather(*jobs, return_exceptions=True)


@in_virtual_time
async def test_a_server_at_its_limits_is_refused_and_holds_nobody_up():
    lane = Lane()
    quick, long = await fill(lane, 1), await fill(lane, 1, LONG_SHARE, long=True, seconds=30)
    for kind in (False, True):
        with pytest.raises(Denied, match="BUSY"):
            await job(lane, 1, long=kind)
        assert await job(lane, 2, seconds=0, long=kind) == 0
    assert await quick == [0, *range(3, QUICK_SHARE + 2)]  # It rests while its share is full.
    assert await job(lane, 1) == 0
    assert await long == [0, 35]


@in_virtual_time
async def test_servers_take_turns_and_a_crowd_of_them_is_bounded():
    lane = Lane()
    greedy = [await fill(lane, guild_id) for guild_id in range(4)]
    newcomers = [await fill(lane, guild_id, 1) for guild_id in range(10, 40)]
    waits = [wait for (wait,) in await asyncio.gather(*newcomers)]
    assert waits[0] == 0 and isinstance(waits[-1], Denied)
    await asyncio.gather(*greedy)


@in_virtual_time
async def test_a_games_picture_and_odds_are_never_refused():
    lane, game = Lane(), new_game(Board.of(12, snakes={9: 2}))
    await fill(lane, 1)
    drawn, odds = await asyncio.gather(Pictures(lane).board(1, game), OddsCache(lane).get(1, game))
    assert drawn.startswith(b"\x89PNG") and odds.nbytes


@in_virtual_time
async def test_a_job_has_a_time_limit_and_then_gives_way():
    lane = Lane()
    (stuck,), (after,) = await asyncio.gather(
        await fill(lane, 1, 1, long=True, seconds=1000), await fill(lane, 1, 1, long=True)
    )
    assert (stuck.why.name, stuck.values, after) == ("TOOK_TOO_LONG", {"seconds": 60}, 60)


async def test_a_job_runs_in_another_process_and_its_error_comes_back():
    assert await Lane().run(1, os.getpid) != os.getpid()
    with pytest.raises(BoardError) as refused:
        await Lane().run(1, new_game, Board(5))
    assert refused.value.problems[0].values["size"] == 5


async def test_a_worker_is_killed_with_its_call_and_replaced_if_it_dies():
    workers = Workers(niceness=0, linger=60)
    first = await workers.call(os.getpid)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(workers.call(time.sleep, 1000), 0.05)
    await until(lambda: not psutil.pid_exists(first))
    with pytest.raises(RuntimeError, match="died"):
        await workers.call(os._exit, 1)
    idle = psutil.Process(await workers.call(os.getpid))
    idle.kill()
    await until(lambda: idle.status() == psutil.STATUS_ZOMBIE)
    assert await workers.call(Path.cwd) == ROOT


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness")
async def test_a_worker_runs_at_a_lower_priority():
    assert await Workers(10, linger=0).call(os.nice, 0) == min(os.nice(0) + 10, 19)


async def test_an_idle_worker_is_stopped():
    worker = await Workers(niceness=0, linger=0.01).call(os.getpid)
    await until(lambda: not psutil.pid_exists(worker))


def test_a_worker_does_not_outlive_a_bot_that_dies():
    dies = (
        "import asyncio, os; from bot.host.runtime.worker_processes import Workers;"
        "asyncio.run(Workers(0, 1000).call(int)); os._exit(0)"
    )
    # The worker shares the error stream, so this returns only once both have gone.
    done = subprocess.run([sys.executable, "-c", dies], cwd=ROOT, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
