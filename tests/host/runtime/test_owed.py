"""An act and its log entry are saved together or not at all, on both databases."""

import asyncio
from dataclasses import replace

import pytest
import sqlalchemy as sa

from bot.host.games import actions
from storage.model.owed import Item, Topic
from storage.schema import news
from tests.host.room import GUILD


async def with_log_channel(room):
    await room.services.settings.change(GUILD, lambda old: replace(old, log_channel=5))


async def ban(room, user):
    await room.services.moderation.ban(room.actor(9, server_moderator=True), user)


async def test_a_server_with_no_log_channel_stores_no_entry(room):
    await ban(room, 1)
    assert await room.store.owed.owed(GUILD) == []


async def test_entries_made_at_once_each_get_a_place(room):
    await with_log_channel(room)
    await asyncio.gather(*(ban(room, user) for user in range(1, 7)))
    places = [(Item(GUILD, Topic.LOG, place), 0) for place in range(1, 7)]
    assert await room.store.owed.owed(GUILD) == places


async def test_an_act_whose_entry_cannot_be_saved_is_not_saved_either(room):
    await with_log_channel(room)
    before = await room.game()
    await room.store.database.change(sa.schema.DropTable(news))
    with pytest.raises(sa.exc.DBAPIError):
        await ban(room, 3)
    with pytest.raises(sa.exc.DBAPIError):
        await room.act(9, actions.pause, moderator=True)
    assert await room.store.servers.bans(GUILD, room.now) == []
    assert (await room.match()).version == before.version


async def test_a_slow_try_does_not_finish_a_later_entry_that_took_its_place(room):
    await with_log_channel(room)
    owed, first = room.store.owed, Item(GUILD, Topic.LOG, 1)
    await ban(room, 1)
    contents = await owed.claim(first, room.now, lambda _tried_for: 15)
    await owed.done(first, contents)
    room.now += 20
    await ban(room, 2)
    await owed.done(first, contents)
    assert await owed.owed(GUILD) == [(first, 0)]
