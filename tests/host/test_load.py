"""What keeps a busy process from wasting its time and memory."""

import asyncio
import os
import time

import psutil

from bot.host.games import actions
from bot.host.games.odds_cache import OddsCache
from bot.host.games.pictures import Pictures
from bot.host.runtime import worker_processes
from bot.host.runtime.admission import Pace
from bot.host.runtime.workers import QUICK_SHARE, Lane
from engine import Board, new_game
from tests.wire.virtual_time import in_virtual_time


@in_virtual_time
async def test_requests_that_wake_late_do_not_crowd_the_next_second():
    pace, sent = Pace(time.monotonic, 3), []

    async def request():
        await pace.turn()
        sent.append(time.monotonic())

    requests = asyncio.gather(*(request() for _ in range(9)))
    await asyncio.sleep(0.5)
    asyncio.get_running_loop()._clock.milliseconds += 1400  # The loop is held up.
    await requests
    assert all(later - first > 0.99 for first, later in zip(sent, sent[3:], strict=False))


@in_virtual_time
async def test_games_that_need_the_same_board_take_one_place_in_the_lane():
    lane, game = Lane(), new_game(Board.of(13, snakes={9: 3}))
    odds, pictures = OddsCache(lane), Pictures(lane)
    async with lane.turn(1):
        needs = [need(1, game) for need in (odds.get, pictures.board) for _ in range(QUICK_SHARE)]
        waiting = asyncio.gather(*needs)
        await asyncio.sleep(1)
        lane.require_room(1)
    assert all(await waiting)


@in_virtual_time
async def test_a_server_that_filled_its_share_gives_way_for_a_while():
    lane = Lane()

    async def workers_for(guild_id, **kind):
        async with lane.turn(guild_id, **kind) as workers:
            await asyncio.sleep(0.1)
            return workers

    eager, patient = await workers_for(1), await workers_for(1, long=True)
    await asyncio.gather(*(workers_for(1) for _ in range(QUICK_SHARE)))
    assert (await workers_for(1), await workers_for(2)) == (patient, eager)
    await asyncio.sleep(20)
    assert await workers_for(1) is eager


async def test_a_join_does_not_wait_for_the_lane_and_a_start_has_its_odds(room):
    lobby = (await room.open(1)).match
    async with room.services.lane.turn(lobby.place.guild_id):
        await asyncio.wait_for(room.act(2, actions.join), 30)
    started = await room.act(1, actions.start)
    assert all(seat.chance for seat in started.match.seats.all)


async def test_a_new_worker_takes_the_place_of_one_that_stands_unused(monkeypatch):
    quick, slow = worker_processes.Workers(0, linger=60), worker_processes.Workers(1, linger=60)
    first = await quick.call(os.getpid)
    monkeypatch.setattr(worker_processes, "UNUSED_AFTER", 0)
    await slow.call(os.getpid)
    assert not psutil.pid_exists(first)
