import asyncio
import json
import time
from datetime import UTC, datetime

import pytest
from discord.utils import time_snowflake

from bot.app import opened
from storage import schema
from tests.storage.test_released import restore

NOW = datetime(2026, 6, 2, 12, tzinfo=UTC)  # A Tuesday.
COLUMNS = ("servers", "players", "games", "races", "runs")


def first_id(month, day):
    return time_snowflake(datetime(2026, month, day, tzinfo=UTC))


async def fill(address):
    async with opened(address) as store:

        async def add(table, **values):
            needed = [c for c in table.c if not c.nullable and c.server_default is None]
            row = {column.name: column.type.python_type() for column in needed}
            await store.database.change(table.insert().values(row | values))

        for guild_id, removed_at in ((1, None), (2, None), (3, 5)):
            await add(schema.servers, guild_id=guild_id, removed_at=removed_at)
        for number, (game_id, guild_id, phase, users) in enumerate(
            [
                (first_id(6, 2), 1, "playing", (11, 12)),
                (first_id(6, 2) + 1, 2, "cancelled", (19,)),
                (first_id(6, 2) - 1, 2, "finished", (11, 13)),
                (first_id(6, 1) - 1, 3, "finished", (14,)),
            ]
        ):
            place = {"guild_id": guild_id, "channel_id": number, "number": number}
            ended_at = None if phase == "playing" else 1
            await add(schema.games, id=game_id, phase=phase, ended_at=ended_at, **place)
            for seat, user_id in enumerate(users):
                await add(schema.seats, game_id=game_id, seat=seat, user_id=user_id)
        await add(schema.races, id=(race_id := first_id(6, 2) + 2), guild_id=1, entered=4)
        await add(schema.races, id=race_id + 1, guild_id=2, ended_at=1)
        for number, user_id in enumerate((11, 15, None, -7)):
            await add(schema.runs, race_id=race_id, number=number, user_id=user_id)


def test_counts_by_day_and_week(command, migrated_address, monkeypatch):
    asyncio.run(fill(migrated_address))
    monkeypatch.setattr(time, "time", NOW.timestamp)
    url = migrated_address.url.render_as_string(hide_password=False)
    code, said = command("stats", "--json", "--days", 3, "--weeks", 2, DATABASE_URL=url)
    counts = json.loads(said)
    assert code == 0 and counts["now"] == {"servers": 2, "games": 1, "races": 1}
    assert counts["total"] == dict(zip(COLUMNS, (3, 5, 3, 1, 4), strict=True))
    assert [
        [row[name] for name in ("date", *COLUMNS)] for row in counts["days"] + counts["weeks"]
    ] == [
        ["2026-06-02", 1, 3, 1, 1, 4],
        ["2026-06-01", 1, 2, 1, 0, 0],
        ["2026-05-31", 1, 1, 1, 0, 0],
        ["2026-06-01", 2, 4, 2, 1, 4],
        ["2026-05-25", 1, 1, 1, 0, 0],
    ]
    table = " ".join(command("stats", DATABASE_URL=url)[1].split())
    assert "Week from servers players games races runs 2026-06-01 2 4 2 1 4" in table


@pytest.mark.parametrize("old", [False, True])
def test_it_neither_creates_nor_migrates(command, sqlite_address, old):
    if old:
        restore("schema-0001.sql", sqlite_address)
    code, said = command("stats", DATABASE_URL="sqlite:///snakes.db")
    assert code == 1 and ("not migrated yet" if old else "There is no database") in said
    assert sqlite_address.path.exists() == old
