"""Races on both databases: many at once, two processes, and what is owed after a crash."""

import asyncio

import pytest

from bot.app import opened
from bot.host.denial import Denied, Why
from bot.host.races import runs as run_rules
from bot.host.runtime.owed import Duty
from engine.run import MAX_TURNS
from storage import schema
from storage.admin.transfer import copy_database
from storage.db.address import Address
from storage.model.league import Period, Ranking
from storage.model.owed import Item, Topic
from storage.model.race import RunState
from tests.host.room import GUILD, Room


async def race_totals(room):
    _, page = await room.services.league.leaderboard(
        room.actor(1), Ranking.RACES, Period.ALL, None, 1
    )
    return {standing.user_id: (standing.games, standing.wins) for _, standing in page.lines}


async def test_places_go_by_turns_then_turns_lost_then_time_and_the_unfinished_by_square(room):
    race = await room.race(board="kids")
    await room.services.runs.play(room.actor(6), race.id)
    room.dice.load(3, 3, 3)
    await room.services.runs.play(room.actor(5), race.id)
    await room.services.runs.pick(room.actor(5), race.id, 0, 0)
    for user, face, beside in ((4, 3, 3), (3, 6, 2), (1, 6, 6), (2, 6, 6)):
        await room.run(race, user, face, beside)
    field = await room.services.runs.field(await room.close(race))
    assert [each.runner.user_id for each in field.leaders] == [1, 2, 3, 4, 5, 6]
    assert [each.turns for each in field.leaders[:3]] == [5, 5, 5]


async def test_a_run_ends_after_200_turns_and_one_finisher_does_not_count(room):
    race = await room.race(board="kids")
    stuck = await room.run(race, 1, 1)  # The snake on 19 is never passed.
    assert (stuck.run.state, len(stuck.run.turns)) == (RunState.UNFINISHED, MAX_TURNS)
    await room.run(race, 2, 6)
    closed = await room.close(race)
    assert (closed.winner.user_id, closed.counted, await race_totals(room)) == (2, False, {})


async def test_a_crowd_enters_at_once_up_to_the_limit_and_double_clicks_count_once(
    room, monkeypatch
):
    monkeypatch.setattr(run_rules, "MOST_RUNNERS", 12)
    race, both = await room.race(), [room, Room(room.store)]
    entries = [r.services.runs.play(r.actor(user), race.id) for user in range(1, 13) for r in both]
    assert len({progress.run.start_id for progress in await asyncio.gather(*entries)}) == 12
    with pytest.raises(Denied) as refusal:
        await room.services.runs.play(room.actor(13), race.id)
    assert refusal.value.why is Why.RACE_FULL
    clicks = [
        r.services.runs.pick(r.actor(user), race.id, 0, keep)
        for user in range(1, 13)
        for keep, r in enumerate(both)
    ]
    runs = {progress.run for progress in await asyncio.gather(*clicks)}
    assert len(runs) == 12 and {len(run.turns) for run in runs} == {1}


async def test_two_processes_write_one_result_and_post_it_once(room):
    race, other, posts = await room.race(), Room(room.store), []
    for user in (1, 2):
        await room.run(race, user, 6)
    await other.services.runs.play(other.actor(3), race.id)
    await asyncio.gather(room.close(race), other.close(race))
    assert (await race_totals(room))[1] == (1, 1)
    assert not (await other.services.runs.pick(other.actor(3), race.id, 0, 0)).run.turns

    async def post(item, _contents):
        posts.append(item)
        await asyncio.sleep(0)
        return []

    for each in (room, other):
        each.services.owed.register(Topic.RACE, Duty(post))
    item = Item(GUILD, Topic.RACE, race.id)
    await asyncio.gather(*(r.services.owed.do_now(item) for r in (room, other)))
    assert posts == [item] and await room.store.owed.owed(GUILD) == []


async def test_a_final_and_a_game_never_both_get_the_channel(room):
    outcomes = await asyncio.gather(room.race(final=True), room.open(), return_exceptions=True)
    assert sum(isinstance(each, Denied) for each in outcomes) == 1


async def test_a_race_goes_on_after_its_database_is_copied(sqlite_address, postgres):
    async with opened(sqlite_address) as store:
        room = Room(store)
        race = await room.race()
        await room.run(race, 1, 6)
        begun = await room.services.runs.play(room.actor(2), race.id)
    await copy_database(sqlite_address, target := Address.parse(postgres.new_database()))
    async with opened(target) as store:
        room = Room(store)
        assert (await room.services.runs.play(room.actor(2), race.id)).run == begun.run
        assert (await room.close(race)).winner.user_id == 1


async def test_a_reset_and_a_purge_cover_races(room):
    race = await room.race(final=True)
    for user in (1, 2):
        await room.run(race, user, 6)
    await room.close(race)
    assert (await room.services.league.stats(room.actor(1), 1)).racing == (1, 1, 1, 0, 0, 0)
    await room.services.moderation.reset(room.actor(9, manager=True), 1)
    assert await room.services.league.stats(room.actor(1), 1) is None
    await room.store.servers.settings(GUILD, 5)
    await room.store.erasure.reconcile_servers(GUILD, 5, (), room.now)
    await room.store.erasure.purge(GUILD, room.now)
    for table in schema.metadata.sorted_tables:
        assert await room.store.database.rows(table.select()) == [], table
