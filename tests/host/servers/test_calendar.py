"""Days, weeks and months follow the server's time zone, and a change of zone repeats none."""

from datetime import UTC, datetime

import pytest

from bot.host.denial import Denied
from bot.host.games import actions
from bot.host.runtime.bot_time import HOUR
from bot.host.servers import time_zones
from bot.host.servers.game_choices import GameChoices
from storage.model.calendar import Calendar, date_of, month_of, next_month, week_of
from storage.model.league import Period, Ranking
from storage.model.owed import Topic
from tests.host.room import GUILD

LOS_ANGELES, KIRITIMATI = "America/Los_Angeles", "Pacific/Kiritimati"


def utc(*when):
    return datetime(*when, tzinfo=UTC).timestamp()


def day(*when):
    return Calendar().day_at(utc(*when))


async def move_to(room, zone):
    manager = room.actor(9, manager=True)
    await room.services.configuration.change(manager, GameChoices(), {}, time_zone=zone)


async def win(room):
    await room.game()
    await room.rounds(5)
    await room.act(2, actions.leave)


def test_a_day_is_23_or_25_hours_long_when_the_clocks_change():
    calendar = Calendar(LOS_ANGELES)
    for first, hours in ((day(2026, 3, 8), 23), (day(2026, 11, 1), 25), (day(2026, 11, 2), 24)):
        start, end = calendar.moment(first), calendar.moment(first + 1)
        assert end - start == hours * HOUR
        assert [calendar.day_at(at) - first for at in (start - 1, start, end - 1)] == [-1, 0, 0]


def test_weeks_start_on_monday_and_months_on_their_first():
    leap_day = day(2028, 2, 29)
    starts = (week_of(leap_day), month_of(leap_day), next_month(leap_day))
    assert [str(date_of(each)) for each in starts] == ["2028-02-28", "2028-02-01", "2028-03-01"]


def test_a_zone_is_found_as_people_type_it():
    for typed in ("america/los_angeles", " Los Angeles", "LOS_ANGELES"):
        assert time_zones.named(typed) == LOS_ANGELES
    assert time_zones.suggestions("paris") == ["Europe/Paris"]
    for typed in ("EST", "GMT+5", "../etc/passwd", ""):
        with pytest.raises(Denied, match="NO_SUCH_TIME_ZONE"):
            time_zones.named(typed)


async def test_a_sunday_evening_in_los_angeles_is_still_that_week(room):
    room.now = utc(2026, 6, 6)
    await move_to(room, LOS_ANGELES)
    room.now = utc(2026, 6, 8, 3)
    await win(room)
    owed = {item.kind: (item.subject, due) for item, due in await room.store.owed.owed(GUILD)}
    assert owed[Topic.WEEK] == (day(2026, 6, 1), utc(2026, 6, 8, 7, 3))
    league = room.services.league
    _, page = await league.leaderboard(room.actor(1), Ranking.POINTS, Period.WEEK, None, 1)
    assert [standing.user_id for _, standing in page.lines] == [1]


async def test_changing_the_zone_brings_back_no_day_and_no_week(room):
    room.now, races = utc(2026, 6, 8, 3), room.services.races
    monday = await races.daily(room.actor(1))
    await move_to(room, LOS_ANGELES)  # Where it is still Sunday.
    same = await races.daily(room.actor(1))
    assert (same.id, same.closes_at) == (monday.id, utc(2026, 6, 9, 7))
    await win(room)
    assert {item.subject for item, _ in await room.store.owed.owed(GUILD)} >= {day(2026, 6, 8)}
    assert day(2026, 6, 1) not in {
        item.subject for item, _ in await room.store.owed.owed(GUILD) if item.kind is Topic.WEEK
    }


async def test_a_zone_further_east_ends_the_day_and_the_week_at_once(room):
    room.now, races = utc(2026, 6, 7, 12), room.services.races
    sunday = await races.daily(room.actor(1))
    await win(room)
    await move_to(room, KIRITIMATI)
    assert (await races.daily(room.actor(1))).day == sunday.day + 1
    assert not (await races.close_if_due(sunday.id)).live
    owed = {item.kind: due for item, due in await room.store.owed.owed(GUILD)}
    assert owed[Topic.WEEK] < room.now
