"""What schema 0006 added must open in every later release: races, points, names and choices."""

import sqlite3
from contextlib import closing
from functools import partial

import pytest

from bot.app import opened
from bot.host.archive import game_record
from bot.host.games import actions
from bot.host.games.chance import Chance
from bot.host.runtime.bot_time import BotTime
from bot.host.services import Services
from engine.strategy import Level
from storage.admin.transfer import copy_database
from storage.model.calendar import DAY
from storage.model.league import Ranking
from storage.model.owed import Topic
from tests.host.room import GUILD, Room
from tests.storage.test_released import restore

STORED_AT = 1_767_300_167


@pytest.fixture
async def room(sqlite_address, address):
    restore("schema-0006.sql", sqlite_address)
    if address != sqlite_address:
        await copy_database(sqlite_address, address)
    async with opened(address) as store:
        room = Room(store)
        room.now = STORED_AT
        room.services = Services(store, BotTime(room._now, room._now), Chance())
        yield room


async def test_settings_a_ban_points_a_void_and_the_champion_open(room):
    store = room.store
    settings = await store.servers.settings(GUILD)
    assert (settings.news_channel, settings.blocked_channels, settings.damaged) == (20, (19,), ())
    ((_, until),) = [(b.user_id, b.until) for b in await store.servers.bans(GUILD, STORED_AT)]
    assert until == STORED_AT + 3 * DAY
    (_, best), *_ = (await store.standings.page(GUILD, "all", Ranking.POINTS, 1, 1)).lines
    assert (best.user_id, best.points) == (1, 2)
    listed = await room.services.history.recent(room.actor(1))
    assert [each.number for each in listed if each.voided] == [2] and len(listed) == 4
    assert await store.champions.holders(GUILD) == [(1, 21)]
    assert Topic.RACE in {item.kind for item, *_ in await store.owed.owed(GUILD)}


async def test_a_paused_game_of_choice_and_a_final_play_on_and_verify(room):
    games, history = room.services.games, room.services.history
    paused, final = [await room.store.games.by_number(GUILD, number) for number in (4, 6)]
    assert (paused.pause.reason, paused.seats.names[0]) == ("Lunch", "Player 1")
    assert paused.seats[2].level is Level.EASY and final.final_of == 5
    await games.act(room.actor(8, channel_id=3, moderator=True), actions.resume)
    for user in final.seats.users.values():
        await games.act(room.actor(user, channel_id=4), actions.join)
    for channel in (3, 4):
        match = await room.store.games.latest(channel)
        while match.live:
            player = room.actor(match.seats.users[match.game.current.id], channel_id=channel)
            roll = partial(actions.roll, keep=match.game.allowed_rolls[0].keep)
            match = (await games.act(player, roll)).match
        assert isinstance((await history.verify(match))[1], game_record.Verified)


async def test_a_closed_race_an_open_one_and_the_days_run_on_and_verify(room):
    races, runs = room.services.races, room.services.runs
    closed, live, daily = [await room.store.races.by_number(GUILD, n) for n in (5, 7, 8)]
    assert closed.winner.user_id == 5
    for race, user, turns in ((live, 2, 2), (daily, 3, 1)):
        progress = await runs.pick(room.actor(user), race.id, turns, 0)
        assert len(progress.run.turns) == turns + 1
    room.now = daily.closes_at
    ended = [closed, *[await races.close_if_due(race.id) for race in (live, daily)]]
    assert [(await room.services.history.verify(race))[1].runs for race in ended] == [3, 2, 1]


async def test_a_daily_finished_before_the_upgrade_earns_nothing_afterwards(sqlite_address):
    restore("schema-0006.sql", sqlite_address)
    with closing(sqlite3.connect(sqlite_address.path)) as old, old:
        old.execute("UPDATE runs SET state = 'finished', square = 100 WHERE user_id = 3")
    async with opened(sqlite_address) as store:
        room = Room(store)
        room.now, daily = STORED_AT, await store.races.by_number(GUILD, 8)

        async def points():
            page = await store.standings.page(GUILD, "all", Ranking.POINTS, 1, 1)
            return [(each.user_id, each.points) for _, each in page.lines]

        progress = await room.services.runs.pick(room.actor(3), daily.id, 1, 0)
        assert (progress.points, progress.streak) == (0, 1)
        closed = await room.close(daily)
        assert await points() == [(1, 2)]
        assert await store.voiding.race(closed)
        assert await points() == [(1, 2)]
        assert not (await store.standings.streaks_page(GUILD, daily.day, 1, 3, 0)).lines
