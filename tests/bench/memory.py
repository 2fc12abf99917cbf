"""Whether memory stays flat: over 100,000 rolls, and over 1,000 different random boards."""

import asyncio
import tempfile

from tests.bench.crowd import megabytes, pairs
from tests.wire.loopback import Loopback
from tests.wire.players import words
from tests.wire.process import Process

AT_ONCE = 20


async def climb(folder, what, total, games, counts, **options):
    """Plays as fast as answers come, and prints the resident memory at each fifth of the way."""
    async with Loopback(validate=False).serving() as discord:
        everyone, done, sizes = pairs(discord, games, **options), 0, []

        async def play(some):
            nonlocal done
            while done < total:
                for pair in some:
                    pair.new_faces() if "Rematch" in pair.offers else None
                    interaction = await pair.step()
                    del discord.rest.interactions[interaction.id]
                    if interaction.said and await counts(pair, words(interaction.said[0])):
                        done += 1
                        sizes.extend([megabytes(bot)] if done % (total // 5) == 0 else [])

        async with Process.bot(folder, discord).running() as bot:
            await bot.healthy()
            await asyncio.gather(*(play(everyone[n::AT_ONCE]) for n in range(AT_ONCE)))
    print(
        f"MB at each {total // 5:,} {what}: {', '.join(f'{size:.0f}' for size in sizes)}",
        flush=True,
    )


async def rolled(pair, said):
    return " rolled " in said


async def rolled_once(pair, said):
    """Then the game is ended, to make way for a new board."""
    if " rolled " in said:
        await (await pair.discord.command(pair.channel, 1, "endgame", moderator=True)).answer()
    return " rolled " in said


with tempfile.TemporaryDirectory() as folder:
    asyncio.run(climb(folder, "rolls", 100_000, 200, rolled))
with tempfile.TemporaryDirectory() as folder:
    asyncio.run(climb(folder, "random boards", 1000, AT_ONCE, rolled_once, board="random"))
