"""The database decides whether a game night opens."""

import asyncio
from contextlib import suppress

from bot.host.runtime.owed import TryAgain
from storage.model.settings import GameNight
from tests.host.room import GUILD, Room


async def schedule(room, minutes=1200):
    manager = room.actor(1, manager=True)
    night = GameNight(weekday=4, minutes=minutes, channel_id=manager.channel_id)
    await room.services.game_nights.schedule(manager, night)
    return await room.services.game_nights.next(GUILD)


async def try_to_open(room, night, race_id):
    with suppress(TryAgain):
        await room.services.game_nights.open(GUILD, night, race_id, "Night")


async def test_two_processes_open_one_race_and_owe_one_next_night(room):
    night, other = await schedule(room), Room(room.store)
    await asyncio.gather(try_to_open(room, night, 901), try_to_open(other, night, 902))
    (race,) = await room.store.races.live(GUILD)
    assert race.night == night.day
    await room.services.races.note_card(race.id, 1)
    await room.close(await room.store.races.by_id(race.id))
    await try_to_open(other, night, 903)
    assert await room.store.races.live(GUILD) == []
    owed = [item.subject for item, _ in await room.store.owed.owed(GUILD) if item.kind == "night"]
    assert owed == [night.day + 7]


async def test_a_night_that_was_moved_meanwhile_does_not_open(room):
    night = await schedule(room)
    moved = await schedule(room, 1260)
    await try_to_open(room, night, 901)
    assert await room.store.races.live(GUILD) == []
    assert await room.services.game_nights.next(GUILD) == moved
