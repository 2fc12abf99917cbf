"""The workers' queue is fair and bounded, and its processes end when they should."""

import asyncio
import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

from bot.host.denial import Denied
from bot.host.games import actions, odds_cache
from bot.host.games.avatars import Avatars
from bot.host.games.odds_cache import OddsCache
from bot.host.games.pictures import Pictures
from bot.host.runtime.tasks import Tasks
from bot.host.runtime.worker_processes import NICENESS, WorkerProcesses
from bot.host.runtime.workers import MOST_FOR_ONE_SERVER, Workers
from engine import Board, BoardError, new_game, preset
from tests.host.room import GUILD
from tests.needs import ROOT
from tests.wire.process import until
from tests.wire.virtual_time import in_virtual_time


async def job(workers, guild_id, seconds=1):
    """Returns when its turn began, in seconds from its asking."""
    asked = time.monotonic()
    async with workers.turn(guild_id):
        began = time.monotonic()
        await asyncio.sleep(seconds)
    return round(began - asked)


async def fill(workers, guild_id, count=MOST_FOR_ONE_SERVER, seconds=1):
    jobs = [asyncio.create_task(job(workers, guild_id, seconds)) for _ in range(count)]
    await asyncio.sleep(0)
    return asyncio.gather(*jobs, return_exceptions=True)


@in_virtual_time
async def test_a_server_at_its_limit_is_refused_and_others_wait_for_one_job():
    workers = Workers()
    queued = await fill(workers, 1)
    with pytest.raises(Denied, match="BUSY"):
        await job(workers, 1)
    assert await job(workers, 2, seconds=0) == 1
    assert await queued == [*range(MOST_FOR_ONE_SERVER)]
    assert await job(workers, 1) == 0


@in_virtual_time
async def test_servers_take_turns_and_a_crowd_of_them_is_bounded():
    workers = Workers()
    greedy = [await fill(workers, guild_id) for guild_id in range(4)]
    newcomers = [await fill(workers, guild_id, 1) for guild_id in range(10, 40)]
    waits = [wait for (wait,) in await asyncio.gather(*newcomers)]
    assert waits[0] == 4  # Behind one job of each greedy server, and not behind all 16.
    assert isinstance(waits[-1], Denied)
    await asyncio.gather(*greedy)


@in_virtual_time
async def test_a_games_picture_and_odds_are_never_refused_and_wait_for_no_replay():
    workers, game = Workers(), new_game(Board.of(12, snakes={9: 2}))
    began = time.monotonic()
    for guild_id in (1, 2):
        await fill(workers, guild_id)
    drawn, odds = await asyncio.gather(
        Pictures(workers, Avatars(None, float)).board(1, game),
        OddsCache(workers, Tasks()).get(1, game),
    )
    assert drawn.startswith(b"\x89PNG") and odds.nbytes
    assert time.monotonic() == began


@in_virtual_time
async def test_games_that_need_the_same_board_prepare_it_once_and_fill_no_queue():
    workers, game = Workers(), new_game(Board.of(13, snakes={9: 3}))
    odds = OddsCache(workers, Tasks())
    async with workers.turn_for_game(1):
        waiting = asyncio.gather(*(odds.get(1, game) for _ in range(MOST_FOR_ONE_SERVER)))
        await asyncio.sleep(1)
        workers.require_room(1)
    assert len({id(each) for each in await waiting}) == 1


async def test_a_game_on_a_preset_needs_no_worker(room):
    workers = room.services.workers
    async with workers.turn_for_game(GUILD), workers.turn(GUILD), asyncio.timeout(30):
        match = await room.game(board="jungle", rules={"power_ups": True, "choice": True})
        assert await room.services.pictures.board(GUILD, match.game)


async def test_a_join_does_not_wait_for_a_worker_and_a_start_has_its_odds(room):
    await room.open(1, board="random")
    async with room.services.workers.turn_for_game(GUILD):
        await asyncio.wait_for(room.act(2, actions.join), 30)
    started = await room.act(1, actions.start)
    assert all(seat.chance for seat in started.match.seats.all)


async def test_the_cache_of_odds_keeps_to_its_weight(monkeypatch):
    a, b, c = (new_game(replace(preset("kids"), name=name)) for name in "abc")
    weight = (await OddsCache(Workers(), Tasks()).get(1, a)).nbytes
    monkeypatch.setattr(odds_cache, "CAPACITY", 2.5 * weight)
    cache, first = OddsCache(Workers(), Tasks()), []
    for game in (a, b, c):
        first.append(await cache.get(1, game))
        await cache.get(1, a)
    kept = [await cache.get(1, game) is first[n] for n, game in ((0, a), (2, c), (1, b))]
    assert kept == [True, True, False]


@in_virtual_time
async def test_a_job_has_a_time_limit_and_then_makes_way():
    workers = Workers()
    (stuck,), (after,) = await asyncio.gather(
        await fill(workers, 1, 1, seconds=1000), await fill(workers, 1, 1)
    )
    assert (stuck.why.name, stuck.values, after) == ("TOOK_TOO_LONG", {"seconds": 60}, 60)


@pytest.mark.real_workers
async def test_a_job_runs_in_another_process_and_its_error_comes_back():
    workers = Workers()
    assert await workers.run(1, os.getpid) != os.getpid()
    with pytest.raises(BoardError) as refused:
        await workers.run(1, new_game, Board(5))
    assert refused.value.problems[0].values["size"] == 5


@pytest.mark.real_workers
async def test_a_worker_is_killed_with_its_call_and_replaced_if_it_dies():
    processes = WorkerProcesses()
    first = await processes.call(os.getpid)
    with pytest.raises(TimeoutError):
        await asyncio.wait_for(processes.call(time.sleep, 1000), 0.05)
    await until(lambda: not psutil.pid_exists(first))
    with pytest.raises(RuntimeError, match="died"):
        await processes.call(os._exit, 1)
    idle = psutil.Process(await processes.call(os.getpid))
    idle.kill()
    await until(lambda: idle.status() == psutil.STATUS_ZOMBIE)
    assert await processes.call(Path.cwd) == ROOT


@pytest.mark.real_workers
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no niceness")
async def test_a_worker_runs_at_a_lower_priority():
    assert await WorkerProcesses(linger=0).call(os.nice, 0) == min(os.nice(0) + NICENESS, 19)


@pytest.mark.real_workers
async def test_an_idle_worker_is_stopped():
    worker = await WorkerProcesses(linger=0.01).call(os.getpid)
    await until(lambda: not psutil.pid_exists(worker))


def test_a_worker_does_not_outlive_a_bot_that_dies():
    dies = (
        "import asyncio, os; from bot.host.runtime.worker_processes import WorkerProcesses;"
        "asyncio.run(WorkerProcesses().call(int)); os._exit(0)"
    )
    # The worker shares the error stream, so this returns only once both have gone.
    done = subprocess.run([sys.executable, "-c", dies], cwd=ROOT, capture_output=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, b"")
