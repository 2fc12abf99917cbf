"""Owed posts against Discord's rate limits and outages."""

import asyncio
from itertools import pairwise

from storage.schema import runs
from tests.wire import payloads
from tests.wire.network import Ending, Trip
from tests.wire.outages import FailingNetwork, running
from tests.wire.players import Channel, Runner, buttons, title, words
from tests.wire.simulation import HOST, POST, mentioned, simulated
from tests.wire.virtual_time import in_virtual_time

UNAVAILABLE = Trip(lands=False, ending=Ending.UNAVAILABLE)


async def daily_finishers(channel, count):
    """One plays the daily to its end, and the others get copies of that run."""
    first, *others = runners = [Runner(channel) for _ in range(count)]
    asked = await channel.command(first.user, "daily")
    while True:
        await asked.answer()
        first.run = asked.original
        if not first.throws:
            break
        asked = await first.pick()
    (row,) = await channel.store.database.rows(runs.select())
    for number, runner in enumerate(others, row.number + 1):
        copy = row._asdict() | {"number": number, "user_id": runner.user}
        await channel.store.database.change(runs.insert().values(copy))
        asked = await channel.command(runner.user, "daily")
        await asked.answer()
        runner.run = asked.original
    return runners


@in_virtual_time
async def test_a_result_outlasts_an_outage_with_spaced_tries_and_no_channel_is_read(tmp_path):
    async with simulated(tmp_path) as channel:
        discord = channel.discord
        await (await channel.command(HOST, "race", minutes=1)).answer()
        await (await Runner(channel).enter(channel.board)).answer()
        await asyncio.sleep(10)
        discord.route = lambda request: UNAVAILABLE if request.matches(POST) else Trip()
        await asyncio.sleep(600)
        tries = [each.sent_at for each in discord.requests if each.matches(POST)]
        waits = [round(later - earlier) for earlier, later in pairwise(tries)]
        assert waits[:5] == [15, 15, 20, 20, 20]
        discord.route = lambda request: Trip()
        await asyncio.sleep(21)
        assert sum(title(each).startswith("🏆 Race") for each in channel.messages) == 1
        assert not any(each.matches("GET /channels") for each in discord.requests)


@in_virtual_time
async def test_a_log_entry_that_landed_unheard_is_not_doubled_and_the_next_follows(tmp_path):
    discord = FailingNetwork()
    channel, log = Channel(discord), Channel(discord)
    async with running(tmp_path, discord):
        await channel.moderator_command("settings", log_channel=payloads.Channel(log.id))
        await (await channel.command(HOST, "race")).answer()
        await asyncio.sleep(1)
        dropped = discord.once(f"{POST}{log.id}", Trip(ending=Ending.DROPPED))
        for command in ("pause", "resume", "pause"):
            await (await channel.moderator_command(command)).answer()
        await asyncio.sleep(30)
    verbs = [words(each).split()[1] for each in log.messages]
    assert dropped.done() and verbs == ["changed", "paused", "resumed", "paused"]


@in_virtual_time
async def test_a_hundred_shares_are_answered_at_once_and_each_is_posted_once(tmp_path):
    async with simulated(tmp_path) as channel:
        runners = await daily_finishers(channel, 100)
        clicks = []
        for runner in runners:
            clicks.append(await channel.click("Share", runner.user, runner.run))
            await asyncio.sleep(0.05)
            (answer,) = clicks[-1].said
            assert "Share" in buttons(answer), words(answer)
        await asyncio.sleep(120)
        assert [len(click.said) for click in clicks] == [1] * 100
        assert list(map(mentioned, channel.messages)) == [{each.user} for each in runners]
