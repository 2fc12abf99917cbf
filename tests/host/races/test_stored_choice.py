"""Races that an earlier release opened keep `choice`, to their finals and their records."""

import json

import pytest

from bot.app import opened
from bot.host.archive import game_record
from bot.host.games.chance import Chance
from bot.host.runtime.bot_time import BotTime
from bot.host.services import Services
from engine import Rules
from tests.host.races.test_what_counts import start_final
from tests.host.room import GUILD, Room
from tests.storage.test_released import restore
from tests.storage.test_released_races import STORED_AT


@pytest.fixture
async def room(sqlite_address):
    restore("schema-0006.sql", sqlite_address)
    async with opened(sqlite_address) as store:
        room = Room(store)
        room.now = STORED_AT
        room.services = Services(store, BotTime(room._now, room._now), Chance())
        yield room


async def finish(room, race, user):
    runs = room.services.runs
    progress = await runs.play(room.actor(user), race.id)
    while not progress.placing:
        assert len(progress.run.throws) == 2
        turn = len(progress.run.turns)
        progress = await runs.pick(room.actor(user), race.id, turn, turn % 2)
    return progress.run


async def test_old_and_new_runners_finish_and_the_race_is_replayed_and_verified(room):
    race = await room.store.races.by_number(GUILD, 7)
    for user in (2, 77):
        run = await finish(room, race, user)
        assert run.review.picks
    closed, history = await room.close(race), room.services.history
    assert (await history.replay(closed)).startswith(b"GIF89a")
    written, checked = await history.verify(closed)
    assert (checked.runs, checked.rules.choice, checked.rules.pool) == (3, True, False)
    assert json.loads(written)["format"] == 6 and game_record.verify(written) == checked


async def test_its_final_has_choice_too(room):
    race = await room.store.races.by_number(GUILD, 7)
    for user in (2, 77):
        await finish(room, race, user)
    closed = await room.close(race)
    await start_final(room, closed)
    final = await room.store.games.latest(closed.place.channel_id)
    assert final.final_of == 7 and final.game.rules == Rules(finish="any", choice=True)


async def test_a_race_that_was_closed_before_is_replayed(room):
    closed = await room.store.races.by_number(GUILD, 5)
    assert (await room.services.history.replay(closed)).startswith(b"GIF89a")
