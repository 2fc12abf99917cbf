"""1,000 games at once, beside the floor; then five times the rate; then beside nuisances."""

import asyncio
import tempfile

from tests.bench.crowd import STAGGERED_LAPS, Crowd, megabytes, pairs, query
from tests.needs import ROOT
from tests.wire.loopback import Loopback
from tests.wire.process import Process, python

GAMES = 1000
PERIOD = 10
SPAM_A_SECOND = 50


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


async def spam(discord, channels):
    for _ in range(20 * SPAM_A_SECOND):
        await discord.command(channels[0], 1, "status")
        await asyncio.sleep(1 / SPAM_A_SECOND)


async def replays(discord, channels):
    asked = []
    for user, channel in enumerate(channels[:10], 2):
        asked.append(await discord.command(channel, user, "replay"))
        await asyncio.sleep(2)
    answers = [await each.answer(60) for each in asked]
    posted = sum(bool(answer and answer["attachments"]) for answer in answers)
    print(f"replays posted: {posted} of {len(asked)}")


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
                for name, nuisance in (("one user's spam", spam), ("a replay every 2 s", replays)):
                    meanwhile = asyncio.create_task(nuisance(discord, [row[0] for row in over]))
                    print(f"beside {name}: {(await crowd.watch(20, bot)).summary}", flush=True)
                    await meanwhile
            applied = {row[0] for row in query(folder, "SELECT interaction_id FROM moves")}
            made = sum(click.id in applied for click in rush.clicks if click.private)
            print(f"moves made but reported as refused: {made}")
            print(f"responses by status: {dict(discord.statuses)}")


with tempfile.TemporaryDirectory() as folder:
    asyncio.run(main(folder))
