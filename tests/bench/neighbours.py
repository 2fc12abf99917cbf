"""Whether one server, doing its worst within the limits, slows the others."""

import asyncio
import os
import statistics
import tempfile
import time
from collections import defaultdict

from tests.bench.crowd import Crowd, add_channels, noting_theft
from tests.bench.worst import Worst
from tests.wire.loopback import Loopback
from tests.wire.players import Channel, new_user
from tests.wire.process import Process

GAMES, PERIOD = 50, 2
# A p99 needs hundreds of samples, or one stall of the machine decides it.
ROUNDS, SPELL = int(os.environ.get("ROUNDS", "15")), 10
# The seconds between two of the neighbour's /newgame. A random board needs a worker.
OPENINGS = {"classic": 0.2, "random": 0.7}
NEIGHBOUR = 101


async def open_games(channels, board):
    """The milliseconds from each /newgame to its lobby, or None where none came."""

    async def one(delay):
        await asyncio.sleep(delay)
        asked = await channels.pop().command(new_user(), "newgame", board=board)
        await asked.answer(60)
        if asked.private or not asked.said:
            return None
        return (time.monotonic() - asked.sent_at) * 1000

    gap = OPENINGS[board]
    return await asyncio.gather(*(one(n * gap) for n in range(int(SPELL / gap))))


def report(what, *both):
    calm, worst = ([ms for ms in times if ms is not None] for times in both)
    refused = " → ".join(str(times.count(None)) for times in both)
    (p50, p99), (worst_p50, worst_p99) = (
        statistics.quantiles(times, n=100, method="inclusive")[49::49] for times in (calm, worst)
    )
    print(
        f"{what}, {len(both[0])} each: p50 {p50:.0f} → {worst_p50:.0f} ms, "
        f"p99 {p99:.0f} → {worst_p99:.0f} ms, {worst_p99 / p99:.2f} times the calm figure; "
        f"refused or missed {refused}"
    )


async def main(folder):
    async with Loopback(validate=False).serving() as discord:
        crowd, worst = Crowd(add_channels(discord, GAMES), PERIOD), Worst(discord)
        openings = sum(int(SPELL / gap) for gap in OPENINGS.values())
        channels = [Channel(discord, NEIGHBOUR) for _ in range((2 * ROUNDS + 1) * openings)]
        await worst.store(folder)
        times, cpu = defaultdict(lambda: ([], [])), ([], [])
        async with Process.bot(folder, discord).running() as bot:
            await bot.healthy()
            await worst.start_games()
            # Starts the games first. Their starts and first odds would otherwise slow the calm
            # spell, and make the ratio look better than it is.
            for channel in crowd.players:
                await channel.play_until("Roll")
            async with crowd.playing():
                await open_games(channels, "random")  # Starts a worker.
                for is_worst in (False, True) * ROUNDS:
                    over = asyncio.Event()
                    meanwhile = asyncio.create_task(worst.spell(over) if is_worst else over.wait())
                    stretch, *lobbies = await asyncio.gather(
                        crowd.watch(SPELL, bot),
                        *(open_games(channels, board) for board in OPENINGS),
                    )
                    over.set()
                    await meanwhile
                    cpu[is_worst].append(stretch.cpu / SPELL)
                    times["rolls"][is_worst].extend(
                        click.latency * 1000 if click.said and click not in stretch.busy else None
                        for click in stretch.clicks
                    )
                    for board, each in zip(OPENINGS, lobbies, strict=True):
                        times[f"/newgame, {board}"][is_worst].extend(each)
            workers = [child.memory_info().rss / 1e6 for child in bot.system.children()]
        assert "Traceback" not in bot.log, bot.log
    for what, both in times.items():
        report(what, *both)
    shares = " → ".join(f"{statistics.mean(each):.0%}" for each in cpu)
    print(f"the bot's own process, of one core: {shares}")
    print(f"the worst server's requests: {dict(sorted(worst.answers.items()))}")
    print(f"MB in each worker: {', '.join(f'{size:.0f}' for size in workers)}")


with tempfile.TemporaryDirectory() as folder, noting_theft():
    asyncio.run(main(folder))
