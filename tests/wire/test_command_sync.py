"""Each command is listed once, wherever `DEV_GUILD_ID` has pointed before."""

import asyncio

import pytest

from bot import app
from storage.db.address import Address
from tests.wire import payloads
from tests.wire.network import Ending, Trip
from tests.wire.outages import FailingNetwork, running
from tests.wire.virtual_time import in_virtual_time


def two_servers():
    discord = FailingNetwork()
    for number in (0, 1):
        discord.add_channel(number)
    return discord, *discord.guilds


def listed(discord):
    """How many times each server lists `/roll`."""
    commands = discord.rest.commands
    return [
        [each["name"] for each in commands[None] + commands[guild]].count("roll")
        for guild in discord.guilds
    ]


async def start_and_stop(folder, discord, dev_guild_id=None):
    async with running(folder, discord, dev_guild_id=dev_guild_id):
        return listed(discord)


@in_virtual_time
async def test_setting_changing_and_clearing_the_dev_server(tmp_path):
    discord, one, other = two_servers()
    for dev, expected in ((None, [1, 1]), (one, [1, 0]), (other, [0, 1]), (None, [1, 1])):
        assert await start_and_stop(tmp_path, discord, dev) == expected
        syncs = discord.rest.syncs
        assert await start_and_stop(tmp_path, discord, dev) == expected
        assert discord.rest.syncs == syncs


@in_virtual_time
async def test_copies_that_the_first_release_left_are_removed(tmp_path):
    discord, *servers = two_servers()
    await start_and_stop(tmp_path, discord)
    async with app.opened(Address.of_file(tmp_path / "snakes.db")) as store:
        for guild in servers:
            discord.rest.commands[guild] = list(discord.rest.commands[None])
            await store.notes.put(f"commands:{payloads.APPLICATION}:{guild}", "0" * 64)
    assert await start_and_stop(tmp_path, discord) == [1, 1]


@in_virtual_time
async def test_a_copy_from_another_database_is_removed_when_it_is_used(tmp_path):
    discord, one, _ = two_servers()
    await start_and_stop(tmp_path / "laptop", discord, one)
    async with running(tmp_path / "host", discord):
        discord.vary = lambda sent: sent | {"data": sent["data"] | {"guild_id": str(one)}}
        await discord.command(discord.guilds[one][0], 11111, "help")
        await asyncio.sleep(5)
    assert listed(discord) == [1, 1]


@pytest.mark.parametrize(("announced", "wait"), [(True, 3), (False, 310)])
@in_virtual_time
async def test_commands_arrive_once_the_bot_is_invited(tmp_path, caplog, announced, wait):
    discord, one, _ = two_servers()
    await start_and_stop(tmp_path, discord)
    channels = discord.guilds.pop(one)
    discord.rest.not_invited.add(one)
    async with running(tmp_path, discord, dev_guild_id=one):
        await asyncio.sleep(3600)
        assert listed(discord) == [1] and discord.statuses[403] < 40
        discord.rest.not_invited.clear()
        discord.guilds[one] = channels
        if announced:
            await discord.gateway.session(one).dispatch(
                "GUILD_CREATE", payloads.guild(one, channels)
            )
        await asyncio.sleep(wait)
        assert listed(discord) == [0, 1]
    assert caplog.text.count("Is the bot on the server in DEV_GUILD_ID?") == 1


@in_virtual_time
async def test_a_sync_that_fails_is_tried_again(tmp_path):
    discord, *_ = two_servers()
    discord.once("PUT /applications", Trip(lands=False, ending=Ending.DROPPED))
    assert await start_and_stop(tmp_path, discord) == [1, 1]
