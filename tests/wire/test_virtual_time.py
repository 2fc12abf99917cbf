"""The event loop that the simulations run on."""

import asyncio
import itertools
import time

import pytest

from bot.host.runtime.bot_time import DAY
from tests.wire.virtual_time import _Clock, in_virtual_time


@in_virtual_time
async def test_timers_still_ring_after_ten_years(monkeypatch):
    select, turns = _Clock.select, itertools.count()

    def select_or_give_up(clock, timeout):
        if next(turns) == 10_000:
            pytest.fail("the loop is spinning")
        return select(clock, timeout)

    monkeypatch.setattr(_Clock, "select", select_or_give_up)
    began = time.monotonic()
    for seconds in (3650 * DAY, 0.001, 0.3, 60):
        await asyncio.sleep(seconds)
    assert time.monotonic() - began == pytest.approx(3650 * DAY + 60.301, abs=0.01)
