"""What a small bot takes, and whether that stays flat over many rolls and many new boards."""

import argparse
import asyncio
import tempfile
from contextlib import suppress

import psutil

from tests.bench.crowd import add_channels, megabytes
from tests.wire.loopback import Loopback
from tests.wire.players import Runner, words
from tests.wire.process import Process, until

AT_ONCE = 20


def together(bot):
    """The megabytes of the bot and its workers. On Linux, pages that they share count once."""
    own, shared = 0, 0
    for process in (bot.system, *bot.system.children()):
        with suppress(psutil.Error):
            # Until it has started its own program, a child reports its parent's memory.
            if (
                process is not bot.system
                and "bot.host.runtime.worker_main" not in process.cmdline()
            ):
                continue
            memory = process.memory_info()
            own += memory.rss - getattr(memory, "shared", 0)
            shared = max(shared, getattr(memory, "shared", 0))
    return (own + shared) / 1e6


async def filmed(replay):
    """Waits for the replay's file. On a busy machine an apology for the delay comes first."""
    await until(lambda: any(said["attachments"] for said in replay.said), patience=70)


async def race(channel):
    card = await (await channel.command(1, "race", board="jungle")).answer()

    async def run(runner):
        runner.run = await (await runner.enter(card)).answer(60)
        while runner.throws:
            await asyncio.sleep(0.3)
            runner.run = await (await runner.pick()).answer()
        assert runner.run["embeds"], runner.run

    await asyncio.gather(*(run(Runner(channel)) for _ in range(AT_ONCE)))


async def small_bot(folder):
    """Five games, one a Tactics duel, and a race of 20 are played out. Then a game is replayed."""
    async with Loopback(validate=False).serving() as discord:
        everyone, sizes = add_channels(discord, 5), []
        for channel, board in zip(everyone, ("jungle", "random"), strict=False):
            channel.options = {"board": board}
        everyone[2].options = {"pool": True}

        async def sample():
            while True:
                sizes.append(together(bot))
                await asyncio.sleep(0.02)

        for start in ("first", "later"):
            discord.gateway._sessions.clear()
            async with Process(folder, "run", **discord.settings).running() as bot:
                await discord.connected(everyone[0].id)
                await asyncio.sleep(3)
                print(f"MB idle, at a {start} start: {megabytes(bot):.0f}", flush=True)
                if start == "first":
                    continue
                sampling = asyncio.create_task(sample())
                for channel in everyone:
                    await channel.play_until("Roll")
                await asyncio.gather(*(channel.play_until("Rematch") for channel in everyone))
                await race(everyone[1])
                print(f"most MB through the games and the race, with workers: {max(sizes):.0f}")
                sizes.clear()
                replay = await everyone[0].command(1, "replay")
                await filmed(replay)
                sampling.cancel()
                print(f"through a replay: {max(sizes):.0f}, of which {megabytes(bot):.0f} the bot")


async def climb(folder, what, total, games, counts, **options):
    """Plays as fast as answers come, and prints the resident memory at each fifth of the way."""
    async with Loopback(validate=False).serving() as discord:
        everyone, done, sizes = add_channels(discord, games, **options), 0, []

        async def play(some):
            nonlocal done
            while done < total:
                for channel in some:
                    channel.new_members() if "Rematch" in channel.offers else None
                    interaction = await channel.step()
                    del discord.rest.interactions[interaction.id]
                    if interaction.said and await counts(channel, words(interaction.said[0])):
                        done += 1
                        sizes.extend([megabytes(bot)] if done % (total // 5) == 0 else [])

        async with Process.bot(folder, discord).running() as bot:
            await bot.healthy()
            await asyncio.gather(*(play(everyone[n::AT_ONCE]) for n in range(AT_ONCE)))
    print(
        f"MB at each {total // 5:,} {what}: {', '.join(f'{size:.0f}' for size in sizes)}",
        flush=True,
    )


async def rolled(channel, said):
    return " rolled " in said


async def rolled_once(channel, said):
    """Counts a roll, and then ends the game so that the next one gets a new board."""
    if " rolled " in said:
        await (await channel.command(1, "endgame", moderator=True)).answer()
    return " rolled " in said


parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--rolls", type=int, default=2500, help="try 100000, for a slow leak")
parser.add_argument("--boards", type=int, default=0, help="try 1000, to fill the caches")
asked = parser.parse_args()
with tempfile.TemporaryDirectory() as folder:
    asyncio.run(small_bot(folder))
if asked.rolls >= 5:
    with tempfile.TemporaryDirectory() as folder:
        asyncio.run(climb(folder, "rolls", asked.rolls, 40, rolled))
if asked.boards >= 5:
    with tempfile.TemporaryDirectory() as folder:
        boards = climb(folder, "random boards", asked.boards, AT_ONCE, rolled_once, board="random")
        asyncio.run(boards)
