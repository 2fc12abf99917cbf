"""A million results on one server: the migration that gives them points, pages, and a void."""

import asyncio
import random
import sqlite3
import tempfile
import time
from collections import Counter
from contextlib import closing
from pathlib import Path

from bot.app import opened
from engine.events import GameWon
from storage import codec, scoring
from storage.db.address import Address
from storage.model.league import Period, Ranking, Result, Standing
from tests.storage.matches import NOW, store_win
from tests.storage.rerun import migration, rerun

RESULTS, PLAYERS, REGULARS, BANNED = 1_000_000, 100_000, 20, 1000
TODAY = int(NOW // 86_400)


def fill(path):
    """In bulk, without points. All fall in one week, and 20 regulars play a tenth of the games."""
    choose, totals, beaten, results, moves = random.Random(1), {}, Counter(), [], []
    wins = {turns: codec.encode_events([GameWon(0, turns, False)]) for turns in range(7, 91)}
    for game in range(1, RESULTS // 2 + 1):
        winner, loser = choose.sample(range(1, 1 + (PLAYERS if game % 10 else REGULARS)), 2)
        beaten[winner, loser] += 1
        moves.append((game, wins[turns := choose.randint(7, 90)]))
        for result in (Result(winner, True, turns), Result(loser, False)):
            user = result.user_id
            totals[user] = scoring.add(totals.get(user, Standing(user)), result)
            results.append((game, user, NOW - 1000 + game / 1000, result.won, TODAY))
    met = ("snakes", "ladders", *(f"d6:{face}" for face in range(1, 7)))
    with closing(sqlite3.connect(path)) as db, db:
        for into, rows in {
            "results VALUES (?, ?, 1, 1, ?, ?, NULL, 0, ?)": results,
            "moves VALUES (?, 1, NULL, ?)": moves,
            "rivals VALUES (1, ?, ?, ?)": ((*pair, wins) for pair, wins in beaten.items()),
            "luck VALUES (1, ?, ?, 9)": ((user, what) for user in totals for what in met),
            # A daily takes 1,000 runners, so no more than 3,000 streaks are alive.
            "daily_streaks VALUES (1, ?, ?, ?)": (
                (user, 1 + user % 90, TODAY - user // 1000) for user in totals
            ),
            "bans VALUES (1, ?, NULL)": ((1000 + 50 * n,) for n in range(BANNED)),
            "standings VALUES (1, ?, ?, ?, ?, ?, ?, ?, ?, ?, 0, ?)": (
                (key, *each[:-1]) for key in Period.keys(TODAY, 1) for each in totals.values()
            ),
        }.items():
            db.executemany(f"INSERT INTO {into}", rows)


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
        points = migration("0006_points").work_out_points
        print(f"working out the points: {await slowest([rerun(store, points)])}")
        reached = migration("0012_one_table").note_when_totals_were_reached
        print(f"noting when each total was reached: {await slowest([rerun(store, reached)])}")
        records, readers = store.standings, (1, 500, 50_001, 99_999)
        for name, page in (("first", 1), ("middle", PLAYERS // 21), ("last", PLAYERS)):
            pages = (
                records.page(1, key, by, page, reader, NOW)
                for key in Period.keys(TODAY, 1)
                for by in Ranking
                if by.has_period
                for reader in readers
            )
            print(f"leaderboard, {name} page: {await slowest(pages)}")
        streaks = (records.streaks_page(1, TODAY, 150, reader, NOW) for reader in readers)
        print(f"daily streaks: {await slowest(streaks)}")
        print(f"stats: {await slowest(records.stats(1, user, 1) for user in readers)}")
        tables = [(1, 2), (500, 600), (1, 2, 3, 4, 5, 6), (7, 8, 9, 10, 11, 12)]
        print(f"storing a game and its win: {await slowest(store_win(store, *t) for t in tables)}")
        games = [await store.games.by_number(1, number + 1) for number in range(len(tables))]
        print(f"a void: {await slowest(store.voiding.game(game) for game in games)}")


with tempfile.TemporaryDirectory() as folder:
    asyncio.run(main(Path(folder, "snakes.db")))
