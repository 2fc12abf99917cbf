"""Timers ring in order, people go before housekeeping, and none is lost."""

import asyncio
import time

from bot.host.runtime.scheduler import RETRY_AFTER, Kind, Priority, Reach, Scheduler, Timer
from bot.host.runtime.tasks import Tasks
from tests.wire.virtual_time import in_virtual_time


class Bell:
    """Notes the second at which each key rang."""

    def __init__(self, scheduler, priority=Priority.PEOPLE_WAIT, takes=0):
        self.rang, self.failures = [], 0
        self._scheduler, self._takes, self._began = scheduler, takes, time.monotonic()
        self._kind = Kind("bell", priority, self._ring)

    def timer(self, key, guild_id=1):
        return Timer(self._kind, guild_id, key)

    def set(self, key, seconds, guild_id=1):
        self._scheduler.set(self.timer(key, guild_id), self._began + seconds)

    async def _ring(self, timer, _reach):
        self.rang.append((timer.key, round(time.monotonic() - self._began)))
        await asyncio.sleep(self._takes)
        if self.failures:
            self.failures -= 1
            raise ZeroDivisionError


def started(reachable=None):
    scheduler = Scheduler(Tasks(), time.monotonic)
    scheduler.start(reachable)
    return scheduler


@in_virtual_time
async def test_a_timer_rings_once_at_the_time_that_was_set_last():
    bell = Bell(scheduler := started())
    for key, seconds in (("a", 1), ("b", 9), ("c", 2), ("a", 5), *[("b", 3)] * 300):
        bell.set(key, seconds)
    scheduler.cancel(bell.timer("c"))
    scheduler.set_no_later(bell.timer("b"), time.monotonic() + 8)
    await asyncio.sleep(20)
    assert bell.rang == [("b", 3), ("a", 5)]


@in_virtual_time
async def test_ten_thousand_chores_delay_nobody_who_is_waiting():
    scheduler = started()
    chores, race = Bell(scheduler, Priority.HOUSEKEEPING, takes=0.01), Bell(scheduler)
    for guild_id in range(10_000):
        chores.set("daily", 1, guild_id)
    race.set("race", 2)
    await asyncio.sleep(60)
    assert race.rang == [("race", 2)] and len(chores.rang) == 10_000


@in_virtual_time
async def test_a_handler_that_fails_is_tried_again():
    bell = Bell(started())
    bell.failures = 1
    bell.set("a", 1)
    await asyncio.sleep(60)
    assert bell.rang == [("a", 1), ("a", 1 + RETRY_AFTER)]


@in_virtual_time
async def test_a_server_that_cannot_be_heard_has_its_timers_held_until_it_is_back():
    away = {2}

    async def reachable(guild_id):
        return Reach.NOT_NOW if guild_id in away else Reach.YES

    bell = Bell(scheduler := started(reachable))
    for guild_id in (1, 2):
        bell.set(guild_id, 1, guild_id)
    await asyncio.sleep(30)
    away.clear()
    await scheduler.resume(2, heard_at=0)
    await asyncio.sleep(1)
    assert bell.rang == [(1, 1), (2, 30)]
