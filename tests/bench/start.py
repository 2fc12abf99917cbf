"""Starting on 100,000 stored games, 10,000 of them live and overdue, against an empty database."""

import asyncio
import sqlite3
import statistics
import tempfile
import time
from contextlib import closing
from pathlib import Path

from bot.app import opened
from storage.db.address import Address
from tests.bench.crowd import add_channels, megabytes
from tests.host.room import Room
from tests.wire.loopback import Loopback
from tests.wire.process import Process

STORED, LIVE = 100_000, 10_000


async def fill(path, discord):
    """Copies of one real game, twenty rolls in, moves and all. Nine in ten are marked as over."""
    async with opened(Address.of_file(path)) as store:
        room = Room(store)
        await room.game()
        await room.rounds(10)
    places = [
        (guild, channel) for guild, channels in discord.guilds.items() for channel in channels
    ]
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("CREATE TEMP TABLE copies (n, guild, channel)")
        db.executemany(
            "INSERT INTO copies VALUES (?, ?, ?)",
            ((n, *places[n % LIVE]) for n in range(1, STORED + 1)),
        )
        db.executescript(f"""
            INSERT INTO games
            SELECT n, guild, channel, NULL, n, version, iif(live, phase, 'finished'), host, since,
                iif(live, due_at, NULL), saved_at, iif(live, NULL, saved_at), NULL, NULL, NULL,
                shown, seed, snapshot, summary, 0, NULL, NULL, NULL, 0
            FROM (SELECT *, n > {STORED - LIVE} AS live FROM copies) CROSS JOIN games;
            INSERT INTO seats SELECT n, seat, user_id, seated, 0 FROM copies CROSS JOIN seats;
            INSERT INTO moves SELECT n, version, NULL, events FROM copies CROSS JOIN moves;
            DELETE FROM games WHERE id > {STORED};
        """)


async def ready(folder, discord):
    began = time.monotonic()
    async with Process.bot(folder, discord).running() as bot:
        await bot.healthy()
        return time.monotonic() - began


async def main(empty, full):
    path = Path(full, "data", "snakes.db")
    async with Loopback(validate=False).serving() as discord:
        everyone = add_channels(discord, LIVE)
        await fill(path, discord)
        print(f"database: {path.stat().st_size / 1e6:.0f} MB")
        await ready(empty, discord)
        for name, folder in (("empty", empty), ("full", full)):
            times = [await ready(folder, discord) for _ in range(3)]
            print(
                f"{name}: ready in {statistics.median(times):.2f} s (slowest {max(times):.2f})",
                flush=True,
            )
        async with Process.bot(full, discord).running() as bot:
            await bot.healthy()
            print(f"memory when ready: {megabytes(bot):.0f} MB")
            for channel in everyone:
                answer = await (await channel.command(1, "roll")).answer()
                assert answer["embeds"], answer
            print(f"memory after a roll in every live game: {megabytes(bot):.0f} MB")


with tempfile.TemporaryDirectory() as empty, tempfile.TemporaryDirectory() as full:
    asyncio.run(main(empty, full))
