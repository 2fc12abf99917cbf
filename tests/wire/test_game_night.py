"""Game night while Discord is down, or the bot's computer sleeps."""

import asyncio
import re
import time

import pytest

from storage.model.calendar import DAY
from tests.wire.network import Ending, Trip
from tests.wire.outages import FailingNetwork, running
from tests.wire.players import Channel, Runner, buttons, title, words
from tests.wire.virtual_time import in_virtual_time

UNAVAILABLE = Trip(lands=False, ending=Ending.UNAVAILABLE)
MINUTE, HOUR = 60, 3600


async def schedule(channel):
    """Virtual time begins at noon on a Monday. Returns when the night starts."""
    asked = await channel.moderator_command("snakesmod gamenight", day="monday", time="23:00")
    await asked.answer()
    return time.time() // DAY * DAY + 23 * HOUR


async def until(moment):
    await asyncio.sleep(moment - time.time())


async def down_until(discord, moment, failing=".*"):
    discord.route = lambda request: UNAVAILABLE if request.matches(failing) else Trip()
    await until(moment)
    discord.route = lambda request: Trip()


async def posted(channel, label):
    """Waits for a message with this button."""
    async with asyncio.timeout(MINUTE):
        while not (found := [each for each in channel.messages if label in buttons(each)]):
            await asyncio.sleep(0.5)
    return found[-1]


def countdown(message):
    return int(re.search(r"<t:(\d+):R>", words(message))[1]) - time.time()


@pytest.mark.parametrize("minutes", [1, 7, 14])
@in_virtual_time
async def test_the_nights_clock_starts_when_its_card_is_up(tmp_path, minutes):
    channel = Channel(discord := FailingNetwork())
    async with running(tmp_path, discord):
        start = await schedule(channel)
        await until(start - MINUTE)
        await down_until(discord, start + minutes * MINUTE)
        assert countdown(await posted(channel, "Play")) > 295
        await asyncio.sleep(295)
        assert "Play" in buttons(channel.messages[-1])
        await asyncio.sleep(45)
        assert "closed with nobody in it" in words(channel.messages[-1])


@in_virtual_time
async def test_a_night_whose_card_cannot_be_posted_in_time_is_skipped_aloud(tmp_path):
    channel = Channel(discord := FailingNetwork())
    async with running(tmp_path, discord):
        start = await schedule(channel)
        await until(start - MINUTE)
        await down_until(discord, start + 40 * MINUTE)
        await asyncio.sleep(2 * MINUTE)
        _notice, skipped = channel.messages
        assert "This game night is skipped" in words(skipped)


async def night_with_two_finishers(channel):
    start = await schedule(channel)
    await until(start)
    card = await posted(channel, "Play")
    for runner in (Runner(channel), Runner(channel)):
        asked = await runner.enter(card)
        while await asked.answer():
            runner.run = asked.original
            if not runner.throws:
                break
            asked = await runner.pick()
    return start + 5 * MINUTE


@in_virtual_time
async def test_the_finals_clock_starts_when_its_lobby_is_up(tmp_path):
    channel = Channel(discord := FailingNetwork())
    async with running(tmp_path, discord):
        closes = await night_with_two_finishers(channel)
        # Discord goes down between the race's result and the final's lobby.
        discord.route = lambda _request: (
            UNAVAILABLE if title(channel.messages[-1]).startswith("🏆") else Trip()
        )
        await until(closes + 5 * MINUTE)
        discord.route = lambda _request: Trip()
        await posted(channel, "Join")
        await asyncio.sleep(15)
        assert countdown(await posted(channel, "Join")) > 95
        await asyncio.sleep(95)
        assert "Join" in buttons(channel.messages[-1])


@in_virtual_time
async def test_a_final_that_an_outage_has_delayed_too_long_is_given_up_aloud(tmp_path):
    channel = Channel(discord := FailingNetwork())
    async with running(tmp_path, discord):
        closes = await night_with_two_finishers(channel)
        await until(closes - 1)
        await down_until(discord, closes + HOUR)
        await asyncio.sleep(2 * MINUTE)
        assert "The final could not be held in time" in words(channel.messages[-1])


@in_virtual_time
async def test_the_night_is_on_time_after_the_computer_has_slept(tmp_path):
    channel = Channel(discord := FailingNetwork())
    async with running(tmp_path, discord):
        start = await schedule(channel)
        asyncio.get_running_loop().wall_offset += 9 * HOUR
        discord.sockets[-1].drop()
        await until(start + 5)
        assert "Game night is on" in words(channel.messages[-1])
