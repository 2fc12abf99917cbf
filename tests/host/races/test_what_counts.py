"""Deadlines, and the ways in which a race could be won unfairly."""

import shutil

import pytest

from bot.app import opened
from bot.host.denial import Denied
from bot.host.games import actions
from bot.host.races.closing_times import LONGEST_OVERTIME, QUIET_FOR
from bot.host.races.finals import Finals
from bot.host.runtime.bot_time import DAY, HOUR
from storage.admin.after_restore import note_if_copied_back
from storage.admin.restore import restore
from storage.db.file_copy import back_up
from storage.model.scope import Shard
from storage.model.settings import Holder
from tests.host.room import GUILD, Room

MODERATOR = {"moderator": True, "server_moderator": True, "manager": True}


async def pick(room, race, user):
    runs = room.services.runs
    turn = len((await runs.play(room.actor(user), race.id)).run.turns)
    return await runs.pick(room.actor(user), race.id, turn, 0)


async def test_nobody_enters_after_the_deadline_though_the_timer_is_late(room):
    race = await room.race()
    room.now = race.closes_at
    with pytest.raises(Denied, match="ENTRIES_CLOSED"):
        await room.services.runs.play(room.actor(1), race.id)


async def test_nobody_is_told_that_it_is_too_late_while_time_is_owed(room):
    race, lost_time = await room.race(), room.services.lost_time
    lost_time.begin(GUILD, "an outage", room.now)
    room.now += HOUR
    with pytest.raises(Denied, match="BUSY"):
        await room.services.runs.play(room.actor(1), race.id)
    await lost_time.end(GUILD, "an outage")
    assert (await room.services.runs.play(room.actor(1), race.id)).run.throws


async def test_a_run_under_way_goes_on_until_it_has_been_still_for_20_seconds(room):
    race, races = await room.race(board="steep"), room.services.races
    room.now = race.closes_at - 1
    await pick(room, race, 1)
    room.now += QUIET_FOR - 1
    assert (await races.close_if_due(race.id)).live
    assert len((await pick(room, race, 1)).run.turns) == 2
    room.now += QUIET_FOR - 1
    assert (await races.close_if_due(race.id)).live
    room.now += 1
    assert not (await races.close_if_due(race.id)).live


async def test_overtime_lasts_two_minutes_at_most_and_a_pause_uses_none(room):
    race, races = await room.race(board="steep"), room.services.races
    await pick(room, race, 1)
    room.now = race.closes_at + LONGEST_OVERTIME - 5
    await races.pause(room.actor(9, moderator=True), race.id)
    room.now += HOUR
    await races.resume(room.actor(9, moderator=True), race.id)
    assert (await races.close_if_due(race.id)).live
    room.now += 4
    assert len((await pick(room, race, 1)).run.turns) == 2
    room.now += 1
    assert len((await pick(room, race, 1)).run.turns) == 2
    assert not (await races.close_if_due(race.id)).live


async def test_a_day_ends_by_the_calendar_after_the_hosts_sleep_and_a_restart(room):
    room.now = (room.now // DAY + 1) * DAY - 7 * HOUR
    room.services.time.heard(room.now + 8 * HOUR)  # The bot's own clock slept for eight hours.
    daily = await room.services.races.daily(room.actor(1))
    restarted = Room(room.store)
    for hour, live in ((16, True), (23.9, True), (24, False)):
        restarted.now = daily.day * DAY + hour * HOUR
        assert (await restarted.services.races.close_if_due(daily.id)).live is live


@pytest.mark.parametrize("runs_first", [True, False])
async def test_a_moderator_who_unseats_and_runs_makes_the_race_and_its_final_unranked(
    room, runs_first
):
    race, services = await room.race(final=True), room.services
    for user in (1, 2, *[9] * runs_first):
        await room.run(race, user, 6)
    await services.runs.unseat(room.actor(9, moderator=True), race, 1)
    if not runs_first:
        await services.privacy.forget(room.actor(9))
        await room.run(race, 9, 6)
    closed = await room.close(race)
    assert (closed.unranked, closed.counted) == (True, False)
    assert not (await start_final(room, closed, 2, 9)).ranked


async def start_final(room, race, *users):
    services = room.services
    access = services.lobbies._access
    await Finals(room.store, services.races, services.games, access, services.time).open(race)
    for user in users:
        await room.act(user, actions.join)
    return await room.match()


async def test_a_race_too_short_for_a_ranked_game_does_not_count(room):
    race = await room.race(board="kids")
    for user in (1, 2):
        await room.run(race, user, 6)
    closed = await room.close(race)
    assert (closed.winner.user_id, closed.counted) == (1, False)


async def test_voiding_a_race_leaves_its_finals_title(room):
    race = await room.race(final=True)
    for user in (1, 2):
        await room.run(race, user, 6)
    assert (await start_final(room, await room.close(race), 1, 2)).ranked
    await room.act(1, actions.leave)
    await room.services.moderation.void(room.actor(9, **MODERATOR), bool, race.number)
    assert (await room.services.league.stats(room.actor(2), 2)).racing == (0, 0, 1, 1, 0, 0)


async def test_nothing_that_was_live_in_a_backup_counts(sqlite_address, tmp_path):
    backup = tmp_path / "backup.db"
    async with opened(sqlite_address) as store:
        room = Room(store)
        race, game = await room.race(), await room.game()
        await room.open(3, channel_id=7)
        back_up(sqlite_address.path, backup)
        await store.champions.add(GUILD, Holder(5, 50), 0)
    restore(backup, sqlite_address.path)
    async with opened(sqlite_address) as store:
        room = Room(store)
        for user in (1, 2):
            await room.run(race, user, 6)
        closed = await room.close(race)
        assert closed.winner and not closed.counted
        assert game.ranked and not (await room.match()).ranked
        assert not (await store.games.latest(7)).may_rank
        assert await store.champions.holders(GUILD) == [Holder(5, 50)]
        assert await store.owed.owed(GUILD)
        later = await room.race()
    async with opened(sqlite_address) as store:
        assert not (await store.races.by_id(later.id)).restored


async def test_a_pause_during_an_outage_keeps_the_time_that_is_owed(room):
    race, services = await room.race(), room.services
    services.lost_time.begin(GUILD, "an outage", room.now)
    room.now += 100
    await services.races.pause(room.actor(9, moderator=True), race.id)
    await services.lost_time.end(GUILD, "an outage")
    resumed = await services.races.resume(room.actor(9, moderator=True), race.id)
    assert services.races.overtime(resumed) == -60


async def test_a_short_outage_inside_a_long_one_costs_no_time(room):
    race, lost_time = await room.race(), room.services.lost_time
    lost_time.begin(GUILD, "the server is away", room.now)
    room.now += 300
    lost_time.begin(Shard(), "the database is slow", room.now)
    await lost_time.end(Shard(), "the database is slow")
    room.now += 5
    await lost_time.end(GUILD, "the server is away")
    assert room.services.races.overtime(await room.services.races.get(race.id)) == -60


async def test_a_finalist_who_unseats_another_in_the_lobby_makes_the_final_unranked(room):
    race = await room.race(final=True)
    for user in (1, 2, 9):
        await room.run(race, user, 6)
    await start_final(room, await room.close(race), 9)
    await room.act(9, actions.unseat, moderator=True, user_id=1)
    assert not (await room.act(2, actions.join)).match.ranked


async def test_a_moderator_who_unseats_everyone_gets_no_title(room):
    race = await room.race(final=True)
    await room.run(race, 1, 6)
    await room.services.runs.unseat(room.actor(9, moderator=True), race, 1)
    await room.run(race, 9, 6)
    await room.close(race)
    assert (await room.store.standings.stats(GUILD, 9, 9)).racing.titles == 0


async def test_a_holder_outlasts_two_restores_and_their_server_gets_a_row(sqlite_address, tmp_path):
    async with opened(sqlite_address) as store:
        back_up(sqlite_address.path, backup := tmp_path / "backup.db")
        await store.servers.settings(GUILD, application_id=7)
        await store.champions.add(GUILD, Holder(5, 50), 0)
    for _ in range(2):
        restore(backup, sqlite_address.path)
    async with opened(sqlite_address) as store:
        assert await store.champions.holders(GUILD) == [Holder(5, 50)]
        await store.erasure.reconcile_servers(GUILD, 7, (), 1)
        assert await store.erasure.removed(GUILD, 7) == {GUILD: 1}


async def test_a_backup_that_is_copied_into_place_is_a_restore_too(sqlite_address, tmp_path):
    async with opened(sqlite_address) as store:
        race = await Room(store).race()
        back_up(sqlite_address.path, backup := tmp_path / "backup.db")
    note_if_copied_back(sqlite_address.path)
    async with opened(sqlite_address) as store:
        assert not (await store.races.by_id(race.id)).restored
    shutil.copy(backup, sqlite_address.path)
    note_if_copied_back(sqlite_address.path)
    async with opened(sqlite_address) as store:
        assert (await store.races.by_id(race.id)).restored
