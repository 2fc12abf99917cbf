"""Files that are slow to upload, or over Discord's limit."""

import asyncio

import pytest

from bot.chat.requests import reply
from tests.wire.network import Ending, Trip
from tests.wire.rest import THINKING
from tests.wire.simulation import (
    HOST,
    host_wins,
    simulated,
)
from tests.wire.virtual_time import in_virtual_time


@pytest.mark.parametrize("lost", [False, True])
@in_virtual_time
async def test_a_large_file_follows_a_defer_and_costs_nothing_if_lost(tmp_path, monkeypatch, lost):
    def slow_line(request):
        size = sum(upload["size"] for upload in request.uploads)
        if lost and size:
            return Trip(lands=False, ending=Ending.DROPPED)
        return Trip(there=size / 1000)

    async with simulated(tmp_path) as channel:
        await host_wins(channel)
        monkeypatch.setattr(reply, "SLOW_LINE", 1000)
        channel.discord.route = slow_line
        first = await channel.command(HOST, "verify")
        await asyncio.sleep(1)
        second = await channel.command(HOST, "verify")
        await asyncio.sleep(20)
        assert first.callback == THINKING and channel.discord.rest.late == 0
        assert bool(first.said[0]["attachments"]) is not lost
        assert ("did not reach" in first.private[0]) is lost
        assert ("Try again in" in second.private[0]) is not lost


@in_virtual_time
async def test_a_file_over_the_limit_is_answered_in_words(tmp_path):
    async with simulated(tmp_path) as channel:
        await host_wins(channel)
        channel.discord.vary = lambda sent: sent | {"attachment_size_limit": 1000}
        answer = await (await channel.command(HOST, "verify")).answer()
        assert "over Discord's limit" in answer["content"] and answer["embeds"]
