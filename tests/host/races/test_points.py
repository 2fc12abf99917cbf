"""What a run earns, and what can take that away."""

import asyncio
from dataclasses import replace

import pytest

from bot.host.denial import Denied
from bot.host.runtime.bot_time import HOUR
from bot.host.runtime.owed import TryAgain
from engine.run import game_after
from storage.league import run_points
from storage.model.calendar import DAY, Calendar, week_of
from storage.model.league import Period, Ranking
from storage.model.owed import Item, Topic
from storage.model.race import RunState
from storage.model.settings import GameNight
from storage.scoring import points_for_run, whole_par
from tests.host.races.test_game_night_once import schedule
from tests.host.room import GUILD

MANAGER = {"moderator": True, "server_moderator": True, "manager": True}


async def step(room, race, progress, user):
    best_play = await room.services.races.best_play(GUILD, await room.services.races.course(race))
    keep = best_play.best(game_after(progress.lobby, progress.run.turns, progress.run.throws))
    turn = len(progress.run.turns)
    return await room.services.runs.pick(room.actor(user), race.id, turn, keep.roll.keep)


async def finish(room, race, user):
    progress = await room.services.runs.play(room.actor(user), race.id)
    while not progress.placing:
        progress = await step(room, race, progress, user)
    return progress


async def daily(room):
    return await room.services.races.daily(room.actor(1))


async def night(room, race_id=901):
    planned = await schedule(room)
    room.now = planned.starts_at
    await room.services.game_nights.open(GUILD, planned, race_id, "Night")
    await room.services.races.note_card(race_id, 1)
    return await room.store.races.by_id(race_id)


async def table(room, by=Ranking.POINTS, period=Period.ALL):
    _, page = await room.services.league.leaderboard(room.actor(9), by, period, None, 1)
    score = "streak" if by is Ranking.DAILY else "points"
    return {each.user_id: getattr(each, score) for _, each in page.lines}


def test_points_against_par():
    assert [points_for_run(turns, 10) for turns in range(6, 15)] == [5, 5, 5, 4, 3, 2, 2, 1, 1]


@pytest.mark.parametrize("opened", [daily, night])
async def test_a_lone_finisher_earns_at_once_and_only_once(room, opened):
    race = await opened(room)
    await room.services.runs.play(room.actor(2), race.id)
    done = await finish(room, race, 1)
    assert done.points == points_for_run(len(done.run.turns), whole_par(race))
    assert [whole_par(replace(race, par=par)) for par in (10.49, 10.5)] == [10, 11]
    for period in Period.running():
        assert await table(room, period=period) == {1: done.points}
    await room.services.runs.pick(room.actor(1), race.id, len(done.run.turns) - 1, 0)
    await room.close(race)
    assert await table(room) == {1: done.points}
    assert await table(room, Ranking.DAILY) == ({1: 1} if race.day else {})


async def test_a_members_race_earns_nothing(room):
    race = await room.race()
    assert [(await finish(room, race, user)).points for user in (1, 2)] == [0, 0]
    assert (await room.close(race)).counted and await table(room) == {}


async def test_a_finish_whose_points_cannot_be_saved_is_not_saved_either(room, monkeypatch):
    async def fail(*_):
        raise OSError

    race = await daily(room)
    with monkeypatch.context() as patch, pytest.raises(OSError):
        patch.setattr(run_points, "earn", fail)
        await finish(room, race, 1)
    assert (await room.store.runs.own(race.id, 1)).state is RunState.RUNNING
    done = await finish(room, race, 1)
    assert await table(room) == {1: done.points}


async def test_a_crowd_that_finishes_together_has_one_leader(room):
    race = await daily(room)
    done = await asyncio.gather(*(finish(room, race, user) for user in range(1, 7)))
    assert await table(room) == {user: each.points for user, each in enumerate(done, 1)}
    page = await room.services.league.final_page(Item(GUILD, Topic.SEASON, 1))
    assert [rank for rank, _ in page.lines] == [1, 2, 3, 4, 5, 6]


async def test_sundays_daily_finished_in_overtime_counts_for_sunday(room):
    room.now = (week_of(int(room.now // DAY)) + 7) * DAY - 5
    sunday = await daily(room)
    await room.services.runs.play(room.actor(1), sunday.id)
    room.now += 10
    today = await finish(room, await daily(room), 1)
    late = await finish(room, sunday, 1)
    assert await table(room, period=Period.LAST_WEEK) == {1: late.points}
    assert await table(room, period=Period.WEEK) == {1: today.points}
    assert await table(room, Ranking.DAILY) == {1: 2}


@pytest.mark.parametrize("opened", [daily, night])
@pytest.mark.parametrize("act", ["unseat", "ban", "reset", "forget"])
async def test_what_takes_the_points_gives_no_second_go(room, opened, act):
    race, services, manager = await opened(room), room.services, room.actor(9, **MANAGER)
    _lost, kept = [await finish(room, race, user) for user in (1, 2)]
    if act == "unseat":
        await services.runs.unseat(manager, race, 1)
    elif act == "ban":
        await services.moderation.ban(manager, 1)
        await services.moderation.unban(manager, 1)
    elif act == "reset":
        await services.moderation.reset(manager, 1)
    else:
        await services.privacy.forget(room.actor(1))
    with pytest.raises(Denied, match="OUT_OF_THE_RACE"):
        await finish(room, race, 1)
    assert (await room.close(race)).winner.user_id == 2
    assert await table(room) == {2: kept.points}
    assert 1 not in await table(room, Ranking.DAILY) | await table(room, Ranking.RACES)


async def test_a_ban_hides_earlier_points_and_the_streak_until_it_ends(room):
    race = await daily(room)
    done = await finish(room, race, 1)
    await room.close(race)
    await room.services.moderation.ban(room.actor(9, **MANAGER), 1, days=1)
    assert await table(room) == await table(room, Ranking.DAILY) == {}
    room.now += DAY
    assert (await table(room), await table(room, Ranking.DAILY)) == ({1: done.points}, {1: 1})


async def test_a_night_ended_early_keeps_its_points_until_it_is_voided(room):
    race, manager = await night(room), room.actor(9, **MANAGER)
    done = await finish(room, race, 1)
    await room.services.races.end(manager, race)
    assert await table(room) == {1: done.points}
    await room.services.moderation.void(manager, bool, race.number)
    assert await table(room) == {}
    assert (await finish(room, race, 1)).points == 0


async def test_a_voided_daily_is_not_opened_again_by_a_change_of_zone(room):
    race, manager = await daily(room), room.actor(9, **MANAGER)
    await finish(room, race, 1)
    await room.close(race)
    await room.services.moderation.void(manager, bool, race.number)
    west = Calendar().moved_to("Pacific/Honolulu", room.now)
    await room.services.settings.change(GUILD, lambda old: replace(old, calendar=west))
    assert (await daily(room)).day == race.day + 1
    assert await table(room) == await table(room, Ranking.DAILY) == {}


async def test_a_moderator_who_ends_a_night_earns_nothing_from_it(room):
    race = await night(room)
    kept, _lost = [await finish(room, race, user) for user in (1, 9)]
    await room.services.races.end(room.actor(9, moderator=True), race)
    assert await table(room) == {1: kept.points}


@pytest.mark.parametrize("opened", [daily, night])
@pytest.mark.parametrize("runs_first", [True, False])
async def test_a_moderator_who_unseats_earns_nothing_whenever_they_run(room, opened, runs_first):
    race = await opened(room)
    kept, *_lost = [await finish(room, race, user) for user in (1, 2, *[9] * runs_first)]
    await room.services.runs.unseat(room.actor(9, moderator=True), race, 2)
    assert (await finish(room, race, 9)).points == 0
    assert await table(room) == {1: kept.points}
    assert await table(room, Ranking.DAILY) == ({1: 1, 9: 1} if race.day else {})


async def test_a_night_that_stays_paused_closes_after_six_hours_with_no_final(room):
    race, races = await night(room), room.services.races
    kept = {user: (await finish(room, race, user)).points for user in (1, 2, 9)}
    await races.pause(room.actor(9, moderator=True), race.id)
    room.now = race.starts_at + 6 * HOUR - 1
    assert (await races.close_if_due(race.id)).live
    room.now += 1
    closed = await races.close_if_due(race.id)
    assert closed.winner and not (closed.live or closed.final or closed.holds or closed.counted)
    assert await table(room) == {1: kept[1], 2: kept[2]}


async def test_sundays_night_counts_for_its_week_which_waits_for_it(room):
    async def is_member(*_):
        return True

    services, manager = room.services, room.actor(9, **MANAGER)
    sunday = GameNight(weekday=6, minutes=23 * 60 + 59, channel_id=manager.channel_id)
    await services.game_nights.schedule(manager, sunday)
    planned = await services.game_nights.next(GUILD)
    week = Item(GUILD, Topic.WEEK, week_of(planned.day))
    room.now = planned.starts_at + 600
    with pytest.raises(TryAgain):
        await services.crowning.champion(week, is_member)
    await services.game_nights.open(GUILD, planned, 901, "Night")
    await services.races.note_card(901, 1)
    race = await services.races.get(901)
    done = await finish(room, race, 1)
    assert await table(room, period=Period.LAST_WEEK) == {1: done.points}
    with pytest.raises(TryAgain):
        await services.crowning.champion(week, is_member)
    await room.close(race)
    assert (await services.crowning.champion(week, is_member)).user_id == 1
