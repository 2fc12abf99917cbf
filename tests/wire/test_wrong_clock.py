"""The host's clock is wrong, or is set while a game runs."""

import asyncio
import time

import pytest

from tests.wire import payloads
from tests.wire.players import words
from tests.wire.simulation import (
    CALLBACK,
    HOST,
    countdown,
    simulated,
)
from tests.wire.virtual_time import in_virtual_time


@pytest.mark.parametrize("step", [-3600, 3600])
@in_virtual_time
async def test_a_step_of_the_wall_clock_changes_no_wait(tmp_path, monkeypatch, step):
    loop = asyncio.get_running_loop()
    monkeypatch.setattr(payloads, "now", lambda offset=loop.wall_offset: loop.time() + offset)
    async with simulated(tmp_path) as channel:
        await channel.start_game()
        await channel.command(HOST, "status")
        await asyncio.sleep(1)
        loop.wall_offset += step
        refused = await (await channel.command(HOST, "status")).answer()
        assert "Try again in 2 s" in refused["content"]
        await asyncio.sleep(50)
        assert channel.pings and (await channel.truth()).game.rolls == 0
        await asyncio.sleep(10)
        assert "Time ran out" in words(channel.board) and 55 < countdown(channel) <= 60


@pytest.mark.parametrize("ahead", [70, -70])
@in_virtual_time
async def test_a_host_whose_clock_is_wrong_edits_in_place_and_counts_down_truly(
    tmp_path, monkeypatch, ahead
):
    monkeypatch.setattr(payloads, "now", lambda: time.time() - ahead)
    async with simulated(tmp_path) as channel:
        await channel.start_game()
        channel.discord.requests.clear()
        await channel.click("Roll", HOST)
        await channel.settle()
        assert [request.matches(CALLBACK) for request in channel.discord.requests] == [True]
        assert 55 < countdown(channel) <= 60
