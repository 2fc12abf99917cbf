"""An event loop on which waiting is free, and the same test always runs in the same order.

The clock stands still while anything can run, and then jumps to the next timer. Work meant for a
thread is done on the spot: it takes no time, and cannot overtake other work by chance.
"""

import asyncio
import functools
import math
import selectors
import time
from datetime import UTC, datetime

import aiosqlite.core
import discord
import pytest

_START = datetime(2026, 6, 1, 12, tzinfo=UTC).timestamp()


class _Clock(selectors.DefaultSelector):
    """Counts whole milliseconds, so that even the shortest wait moves the wall clock."""

    milliseconds = 1_000_000

    def select(self, timeout=None):
        assert timeout is not None, "every task is waiting, and no timer is left to wake one"
        if timeout > 0:
            self.milliseconds += max(1, math.ceil(round(timeout * 1000, 6)))
        return super().select(0)


class VirtualLoop(asyncio.SelectorEventLoop):
    """Adding to `wall_offset` steps the wall clock, and leaves the monotonic one alone."""

    def __init__(self):
        self._clock = _Clock()
        super().__init__(self._clock)
        # A timer rings once it is before `time() + _clock_resolution`. After 194 days the usual
        # nanosecond is too small to change that sum, and the loop would spin. This lasts 34 years.
        self._clock_resolution = 1e-7
        self.wall_offset = _START - self.time()

    def time(self):
        return self._clock.milliseconds / 1000

    def wall_time(self):
        return self.wall_offset + self.time()

    def run_in_executor(self, executor, func, *args):
        future = self.create_future()
        _work_now(future, functools.partial(func, *args))
        return future


class _NoQueue:
    """Replaces the queue to aiosqlite's thread. Jobs run on the spot, and the thread exits."""

    def put_nowait(self, job):
        _work_now(*job)

    def get(self):
        return None, lambda: aiosqlite.core._STOP_RUNNING_SENTINEL


def _work_now(future, work):
    """The result comes a turn of the loop later, so its caller still gives way to other tasks."""
    try:
        settle, outcome = aiosqlite.core.set_result, work()
    except Exception as error:
        settle, outcome = aiosqlite.core.set_exception, error
    if future:
        future.get_loop().call_soon(settle, future, outcome)


def in_virtual_time(test):
    """Run an async test on a `VirtualLoop`. A clock bound at import time does not follow it."""

    @functools.wraps(test)
    def run(*args, **kwargs):
        with (
            pytest.MonkeyPatch.context() as patch,
            asyncio.Runner(loop_factory=VirtualLoop) as runner,
        ):
            loop = runner.get_loop()
            patch.setattr(time, "monotonic", loop.time)
            patch.setattr(time, "perf_counter", loop.time)
            patch.setattr(time, "time", loop.wall_time)
            patch.setattr(discord.utils, "utcnow", lambda: datetime.fromtimestamp(time.time(), UTC))
            patch.setattr(aiosqlite.core, "SimpleQueue", _NoQueue)
            return runner.run(test(*args, **kwargs))

    return run
