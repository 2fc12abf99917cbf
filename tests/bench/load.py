"""1,000 games at once, beside the floor; then five times the rate; then beside nuisances."""

import asyncio
import itertools
import tempfile

from tests.bench.crowd import STAGGERED_LAPS, Crowd, megabytes, pairs, query
from tests.needs import ROOT
from tests.wire.loopback import Loopback
from tests.wire.process import Process, python

GAMES = 1000
PERIOD = 10
SPAM_A_SECOND = 50
REPLAY_EVERY = 2
ROUNDS, TURN = 6, 6


async def floor():
    async with Loopback(validate=False).serving() as discord:
        crowd = Crowd(pairs(discord, GAMES), PERIOD, laps_to_start=1)
        row = {
            "type": 1,
            "components": [{"type": 2, "style": 1, "label": "Start", "custom_id": "x"}],
        }
        for pair in crowd.pairs:
            discord.rest.post(pair.channel, {"embeds": [{"title": "Floor"}], "components": [row]})
        bare = Process(ROOT, program=python("tests.bench.floor"), **discord.settings)
        async with bare.running():
            await discord.connected(crowd.pairs[0].channel)
            async with crowd.playing():
                await asyncio.sleep(5)
                return await crowd.watch(30, bare)


async def calm(discord, finished, members):
    pass


async def spam(discord, finished, members):
    for _ in range(TURN * SPAM_A_SECOND):
        await discord.command(finished[0], 1, "status")
        await asyncio.sleep(1 / SPAM_A_SECOND)


async def replays(discord, finished, members):
    asked = []
    for _ in range(TURN // REPLAY_EVERY):
        member = next(members)
        asked.append(await discord.command(finished[member % len(finished)], member, "replay"))
        await asyncio.sleep(REPLAY_EVERY)
    for each in asked:
        assert (await each.answer(60))["attachments"]


async def beside_nuisances(discord, crowd, bot, finished):
    """They take turns, so that a slow spell of the machine falls on all of them alike."""
    seen, members = {calm: [], spam: [], replays: []}, itertools.count(2)
    for nuisance in [*seen] * ROUNDS:
        meanwhile = asyncio.create_task(nuisance(discord, finished, members))
        seen[nuisance].append(await crowd.watch(TURN, bot))
        await meanwhile
    for nuisance, (first, *others) in seen.items():
        print(f"beside {nuisance.__name__}: {sum(others, first).summary}", flush=True)


async def main(folder):
    least = await floor()
    print(f"floor: {least.summary}", flush=True)
    async with Loopback(validate=False).serving() as discord:
        crowd = Crowd(pairs(discord, GAMES), PERIOD)
        async with Process.bot(folder, discord).running() as bot:
            await bot.healthy()
            async with crowd.playing():
                await asyncio.sleep((STAGGERED_LAPS + 3) * PERIOD)  # Open, join and start.
                steady = await crowd.watch(70, bot)
                print(f"steady: {steady.summary}")
                print(
                    f"CPU per roll: {steady.cpu_ms / least.cpu_ms:.2f} times the floor's",
                    flush=True,
                )
                crowd.period = PERIOD / 5
                rush = await crowd.watch(30, bot)
                print(f"five times the rate: {rush.summary}; {megabytes(bot):.0f} MB", flush=True)
                crowd.period = PERIOD
                await asyncio.sleep(2)
                print(f"2 s later: {(await crowd.watch(20, bot)).summary}")
                over = query(folder, "SELECT channel_id FROM games WHERE phase = 'finished'")
                await beside_nuisances(discord, crowd, bot, [row[0] for row in over])
            applied = {row[0] for row in query(folder, "SELECT interaction_id FROM moves")}
            made = sum(click.id in applied for click in rush.clicks if click.private)
            print(f"moves made but reported as refused: {made}")
            print(f"responses by status: {dict(discord.statuses)}")


with tempfile.TemporaryDirectory() as folder:
    asyncio.run(main(folder))
