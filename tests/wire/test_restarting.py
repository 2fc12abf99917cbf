"""What a bot that died owes its races when it is back, and what it must not do twice."""

import asyncio
from copy import deepcopy

import pytest

from bot.host.runtime.bot_time import DAY
from tests.wire import payloads
from tests.wire.faults.members import Moderators, Track
from tests.wire.network import HANG, Trip
from tests.wire.outages import FailingNetwork, running
from tests.wire.players import Channel, new_user, title, words
from tests.wire.virtual_time import in_virtual_time


@in_virtual_time
async def test_a_day_that_ended_while_the_bot_was_off_is_closed(tmp_path):
    discord = FailingNetwork()
    channel = Channel(discord)
    async with running(tmp_path, discord):
        news = payloads.Channel(channel.id)
        await channel.moderator_command("settings", news_channel=news)
        await (await channel.command(new_user(), "daily")).answer()
    await asyncio.sleep(DAY)
    async with running(tmp_path, discord):
        assert [title(each)[:6] for each in channel.messages] == ["🏆 Race"]


@in_virtual_time
async def test_a_runner_who_presses_play_on_a_closed_race_mends_its_card(tmp_path):
    discord = FailingNetwork()
    track = Track(discord, Moderators(), 0, runners=1)
    async with running(tmp_path, discord):
        await (await track.act()).answer()
        await (await track.runners[0].act()).answer()
        discord.route = lambda request: HANG if request.method == "PATCH" else Trip()
        await asyncio.sleep(DAY)  # Until the bot has stopped trying.
    discord.route = lambda request: Trip()
    async with running(tmp_path, discord):
        await track.runners[0].enter(track.card)
        await asyncio.sleep(1)
        assert track.cards == []


@pytest.mark.parametrize(
    "commands",
    [
        ("newgame", "endgame", "race"),
        ("race", "endgame", "race"),
        ("race", "endgame", "newgame"),
        ("race", "newgame", "endgame"),
        ("race", "pause", "endgame", "race"),
    ],
    ids=" ".join,
)
@in_virtual_time
async def test_a_command_heard_again_after_a_restart_acts_on_nothing_else(tmp_path, commands):
    discord = FailingNetwork()
    channel, acts = Channel(discord), []
    async with running(tmp_path, discord):
        for name in commands:
            options = {"final": False} if name == "race" else {}
            asked = await channel.moderator_command(name, **options)
            acts += [asked] if name in ("pause", "endgame") else []
            await asyncio.sleep(1)
            assert not asked.private
    async with running(tmp_path, discord):
        await asyncio.sleep(10)
        before = deepcopy(channel.messages)
        for asked in acts:
            await discord.deliver(asked)
        await asyncio.sleep(10)
        assert channel.messages == before


@in_virtual_time
async def test_a_roll_heard_again_after_a_restart_enters_no_later_race(tmp_path):
    discord = FailingNetwork()
    channel = Channel(discord)
    async with running(tmp_path, discord):
        await (rolled := await channel.command(new_user(), "roll")).answer()
        await (await channel.command(new_user(), "race")).answer()
    async with running(tmp_path, discord):
        await discord.deliver(rolled)
        await asyncio.sleep(10)
        assert "0 running" in words(channel.messages[-1])
