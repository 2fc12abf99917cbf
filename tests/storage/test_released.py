"""What a release stored must open in every later one. Add to `released/`; never edit it."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.app import opened
from bot.host.actor import Actor
from bot.host.archive import game_record
from bot.host.games import actions
from bot.host.games.chance import Chance
from bot.host.runtime.bot_time import BotTime
from bot.host.services import Services
from engine import Phase, events
from storage import codec, schema
from storage.admin.transfer import copy_database
from storage.model.league import Ranking
from tests.storage.matches import NOW, ids

RELEASED = Path(__file__).parent / "released"


def restore(name, address):
    with closing(sqlite3.connect(address.path)) as connection:
        connection.executescript((RELEASED / name).read_text(encoding="utf-8"))


@pytest.fixture
async def first_release(sqlite_address, address):
    restore("schema-0001.sql", sqlite_address)
    if address != sqlite_address:
        await copy_database(sqlite_address, address)
    async with opened(address) as store:
        yield store


async def test_settings_boards_bans_and_results_open(first_release):
    store = first_release
    settings = await store.servers.settings(1)
    assert (settings.language, settings.channels, settings.rules.bump) == ("de", (2, 3), True)
    assert (await store.boards.get(1, "ours")).size == 50
    assert await store.servers.is_banned(1, 9, NOW) and await store.servers.season(1) == 2
    totals = await store.database.rows(schema.standings.select().filter_by(period="season-1"))
    assert sorted((s.games, s.wins, s.points) for s in totals) == [(1, 0, 0), (1, 0, 0), (1, 1, 2)]
    ((_, winner),) = (await store.standings.page(1, "season-1", Ranking.WINS, 1, 1)).lines
    results = await store.database.rows(schema.results.select().filter_by(won=True))
    assert [row.turns for row in results] == [winner.fastest]


def holds(new, old):
    """A later release may add fields, and change none."""
    if isinstance(old, dict):
        return all(holds(new[name], value) for name, value in old.items())
    if isinstance(old, list):
        return all(holds(*pair) for pair in zip(new, old, strict=True))
    return new == old


async def test_a_snapshot_is_written_back_with_the_same_values(first_release):
    for row in await first_release.database.rows(schema.games.select()):
        match = await first_release.games.by_id(row.guild_id, row.id)
        assert holds(json.loads(codec.encode_snapshot(match)), json.loads(row.snapshot))
        assert codec.clock_columns(match.clock)[0] == row.since


async def test_the_migration_summarises_each_game_as_a_save_would(first_release):
    for row in await first_release.database.rows(schema.games.select()):
        match = await first_release.games.by_id(row.guild_id, row.id)
        saved = json.loads(codec.encode_summary(match))
        del saved["levels"]  # Added after that migration.
        assert json.loads(row.summary) == saved


async def test_every_game_opens_plays_on_and_verifies(first_release):
    store, kinds = first_release, set()
    services = Services(store, BotTime(lambda: NOW, lambda: 0), Chance())
    matches = [await store.games.by_number(1, number) for number in range(1, 7)]
    assert {match.game.phase for match in matches} == set(Phase)
    for match in matches:
        moves = await store.games.events(match.id)
        kinds |= {type(event) for move in moves for event in codec.decode_events(move)}
        while match.live:
            playing = match.game.phase is Phase.PLAYING
            user = match.seats.users[match.game.current.id if playing else match.seats.host]
            place = {"guild_id": 1, "channel_id": match.place.channel_id}
            actor = Actor(user_id=user, interaction_id=next(ids), moderator=True, **place)
            match = (
                await services.games.act(actor, actions.roll if playing else actions.start)
            ).match
        written = game_record.write_record(match, await store.games.events(match.id))
        assert game_record.verify(written).rolls == match.game.rolls
    assert len(kinds) == 23 and events.ShieldSpent in kinds
