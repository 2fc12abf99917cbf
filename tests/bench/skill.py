"""Skill on a server where 1,000 members have each run a year of dailies."""

import asyncio
import random
import tempfile
import time
from pathlib import Path
from statistics import median

from bot.app import opened
from storage.db.address import Address
from tests.postgres import Postgres
from tests.storage.runs import NOW, TODAY, a_run, store_race

MEMBERS, DAYS = 1000, 365


async def typical(calls):
    times = []
    for call in calls:
        began = time.perf_counter()
        await call
        times.append((time.perf_counter() - began) * 1000)
    return f"median {median(times):.0f} ms, slowest {max(times):.0f} ms"


async def main(name, address):
    choose, readers = random.Random(1), range(1, MEMBERS, 100)
    async with opened(address) as store:
        for day in range(TODAY - DAYS + 1, TODAY + 1):
            field = [
                a_run(user, choose.random(), play=bytes(300)) for user in range(1, MEMBERS + 1)
            ]
            await store_race(store, day, *field)
        if not address.path:  # PostgreSQL does this by itself within a minute.
            async with store.database.write() as connection:
                await connection.exec_driver_sql("ANALYZE")
        stats = (store.standings.stats(1, user, 1) for user in readers)
        print(f"{name}, stats: {await typical(stats)}")
        pages = (store.standings.skill_page(1, TODAY, 50, user, NOW) for user in readers)
        print(f"{name}, a page of the ranking: {await typical(pages)}")


with tempfile.TemporaryDirectory() as folder:
    asyncio.run(main("SQLite", Address.of_file(Path(folder, "snakes.db"))))
with Postgres.running() as server:
    asyncio.run(main("PostgreSQL", Address.parse(server.new_database())))
