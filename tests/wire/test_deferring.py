"""A slow answer to an interaction that turns out to have had its callback already."""

import asyncio

import pytest

from tests.wire.network import Ending, Trip
from tests.wire.players import words
from tests.wire.rest import EPHEMERAL, LOADING, MESSAGE, THINKING
from tests.wire.simulation import CALLBACK, GUESTS, HOST, simulated, stall
from tests.wire.virtual_time import in_virtual_time

# The first is only deferred, and the second also gets an apology.
stalls = pytest.mark.parametrize("seconds", [4, 12])


async def roll_answered_elsewhere(channel, user, seconds, kind, **data):
    """As by the process from before a restart. Gives the interaction once the bot is done."""
    await channel.start_game(timer=0)
    stall(channel.store, seconds)
    asked = await channel.command(user, "roll")
    path = f"/interactions/{asked.id}/interaction-token-{asked.id}/callback"
    channel.discord.rest.handle("POST", path, {"type": kind, "data": data})
    await asyncio.sleep(seconds + 5)
    return asked


@stalls
@pytest.mark.parametrize("kind", [MESSAGE, THINKING])
@in_virtual_time
async def test_a_private_message_is_not_taken_for_the_board(tmp_path, seconds, kind):
    async with simulated(tmp_path) as channel:
        asked = await roll_answered_elsewhere(channel, HOST, seconds, kind, flags=EPHEMERAL)
        assert (await channel.truth()).game.rolls == 1 and not asked.original["flags"] & LOADING
        await channel.check()


@stalls
@in_virtual_time
async def test_a_public_answer_is_neither_overwritten_nor_deleted(tmp_path, seconds):
    async with simulated(tmp_path) as channel:
        asked = await roll_answered_elsewhere(channel, GUESTS[1], seconds, MESSAGE, content="First")
        assert "First" in [each["content"] for each in channel.discord.messages(channel.id)]
        assert "no seat" in asked.private[-1]


@pytest.mark.parametrize("ending", [Ending.DROPPED, Ending.BAD_GATEWAY])
@pytest.mark.parametrize("user", [HOST, GUESTS[1]], ids=["move", "refusal"])
@in_virtual_time
async def test_a_placeholder_whose_receipt_was_lost_is_still_the_bots_own(tmp_path, ending, user):
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=0)
        stall(channel.store, 6)
        channel.discord.once(CALLBACK, Trip(ending=ending))
        asked = await channel.command(user, "roll")
        await asyncio.sleep(10)
        await channel.check()
        assert all(each["embeds"] for each in channel.discord.messages(channel.id))
        assert "rolled" in words(asked.original) if user == HOST else "no seat" in asked.private[0]
