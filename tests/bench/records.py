"""Leaderboards and statistics with a million results on one server."""

import asyncio
import random
import sqlite3
import tempfile
import time
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from bot.app import opened
from bot.host.ranking import score
from storage.address import Address
from storage.model.records import Period, Ranking, Standing
from storage.model.seats import Seats
from tests.storage.matches import NOW, new_match, store_win, won

RESULTS, PLAYERS = 1_000_000, 100_000


def fill(path):
    """In bulk, with the totals worked out as the bot does. All fall in one week, the worst case."""
    choose, totals, beaten, results = random.Random(1), {}, Counter(), []
    wins = [won(new_match(0, 1), turns) for turns in range(7, 91)]
    for game in range(RESULTS // 2):
        winner, loser = choose.sample(range(PLAYERS if game % 10 else 20), 2)
        beaten[winner, loser] += 1
        match = replace(choose.choice(wins), seats=Seats(users={0: winner, 1: loser}))
        for user in (winner, loser):
            totals[user] = score(totals.get(user, Standing(user)), match)
            results.append((game, user, NOW, user == winner))
    with closing(sqlite3.connect(path)) as db, db:
        db.executemany("INSERT INTO results VALUES (?, ?, 1, 1, ?, ?)", results)
        db.executemany(
            "INSERT INTO rivals VALUES (1, ?, ?, ?)", ((*k, n) for k, n in beaten.items())
        )
        met = ("snakes", "ladders", *(f"d6:{face}" for face in range(1, 7)))
        db.executemany(
            "INSERT INTO luck VALUES (1, ?, ?, 9)", ((u, w) for u in totals for w in met)
        )
        db.executemany(
            "INSERT INTO standings VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (
                    period.key(NOW, 1),
                    s.user_id,
                    s.games,
                    s.wins,
                    s.streak,
                    s.best_streak,
                    s.rate,
                    s.fastest,
                )
                for period in Period
                for s in totals.values()
            ),
        )


async def slowest(calls):
    times = []
    for call in calls:
        began = time.perf_counter()
        await call
        times.append(time.perf_counter() - began)
    return f"{max(times) * 1000:.1f} ms, the slowest of {len(times)}"


async def main(path):
    async with opened(Address.of_file(path)) as store:
        fill(path)
        records, readers = store.records, (0, 500, 50_000, 99_999)
        for name, page in (("first", 1), ("last", PLAYERS)):
            pages = (
                records.page(1, period.key(NOW, 1), by, page, reader)
                for period in Period
                for by in Ranking
                for reader in readers
            )
            print(f"leaderboard, {name} page: {await slowest(pages)}")
        print(f"stats: {await slowest(records.stats(1, user, 1) for user in readers)}")
        print(
            f"storing a game and its win: {await slowest(store_win(store, u, 1) for u in readers)}"
        )


with tempfile.TemporaryDirectory() as folder:
    asyncio.run(main(Path(folder, "snakes.db")))
