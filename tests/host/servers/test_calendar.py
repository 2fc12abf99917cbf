"""Days, weeks and months follow the server's time zone, and a change of zone cuts none short."""

import zoneinfo
from datetime import UTC, datetime
from importlib.resources import files
from random import Random

import pytest

from bot.host.games import actions
from bot.host.runtime.bot_time import DAY, HOUR
from bot.host.servers.game_choices import GameChoices
from storage import codec
from storage.model.calendar import Calendar, date_of, month_of, next_month, week_of
from storage.model.league import Period, Ranking
from storage.model.owed import Topic
from storage.model.settings import ServerSettings
from tests.host.room import GUILD

LOS_ANGELES, KIRITIMATI = "America/Los_Angeles", "Pacific/Kiritimati"
AUCKLAND = "Pacific/Auckland"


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
        start, end = calendar.start_of(first), calendar.start_of(first + 1)
        assert end - start == hours * HOUR
        assert [calendar.day_at(at) - first for at in (start - 1, start, end - 1)] == [-1, 0, 0]


def test_weeks_start_on_monday_and_months_on_their_first():
    leap_day = day(2028, 2, 29)
    starts = (week_of(leap_day), month_of(leap_day), next_month(leap_day))
    assert [str(date_of(each)) for each in starts] == ["2028-02-28", "2028-02-01", "2028-03-01"]


def test_the_systems_own_zones_are_not_used(tmp_path):
    (tmp_path / "America").mkdir()
    stale = files("tzdata").joinpath(f"zoneinfo/{LOS_ANGELES}").read_bytes()
    (tmp_path / "America/Vancouver").write_bytes(stale)
    zoneinfo.reset_tzpath([tmp_path])
    try:
        # British Columbia has stayed on summer time since March 2026.
        night = Calendar("America/Vancouver").moment(day(2027, 1, 8), 20 * 60)
    finally:
        zoneinfo.reset_tzpath()
    assert night == utc(2027, 1, 9, 3)


def test_a_calendar_is_read_as_it_was_stored():
    stored = b'{"calendar": {"zone": "Asia/Calcutta", "not_before": 20000}}'
    assert codec.decode_settings(stored).calendar == Calendar("Asia/Calcutta", 20000)
    moved = ServerSettings(calendar=Calendar().moved_to(AUCKLAND, utc(2026, 6, 3)))
    assert codec.decode_settings(codec.encode_settings(moved)) == moved


@pytest.mark.parametrize("name", ["", "Mars/Olympus", "America", "../zones", "zone.tab"])
def test_a_calendar_needs_a_real_zone(name):
    with pytest.raises(ValueError, match="no time zone"):
        Calendar(name)


def test_no_run_of_changes_ends_a_day_a_week_or_a_month_early():
    chance, now, calendar = Random(1), utc(2026, 5, 25), Calendar()
    zones = ["UTC", LOS_ANGELES, AUCKLAND, KIRITIMATI, "Pacific/Pago_Pago", "Asia/Kathmandu"]
    for _ in range(2000):
        today, moved = calendar.day_at(now), calendar.moved_to(chance.choice(zones), now)
        assert moved.day_at(now) == today
        for first in (today + 1, week_of(today) + 7, next_month(today)):
            end = moved.start_of(first)
            assert calendar.start_of(first) <= end <= first * DAY + 11 * HOUR
            assert moved.day_at(end - 1) < first <= moved.day_at(end)
        calendar, now = moved, now + chance.choice([20, HOUR, 9 * HOUR])
        assert calendar.day_at(now) >= today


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


@pytest.mark.parametrize("zones", [[AUCKLAND], [AUCKLAND, LOS_ANGELES], [KIRITIMATI, "UTC"] * 3])
async def test_a_zone_further_east_cuts_off_no_run_and_crowns_nobody_early(room, zones):
    room.now, races, runs = utc(2026, 4, 1), room.services.races, room.services.runs
    await move_to(room, LOS_ANGELES)
    room.now, midnight = utc(2026, 5, 31, 16), utc(2026, 6, 1, 7)  # The month's last Sunday.
    await win(room)
    sunday = await races.daily(room.actor(1))
    await runs.play(room.actor(1), sunday.id)
    posts = await room.store.owed.owed(GUILD)
    assert {Topic.WEEK, Topic.ROLE, Topic.MONTH} <= {item.kind for item, _ in posts}
    for zone in zones:
        await move_to(room, zone)
        room.now += 20
        assert (await races.close_if_due(sunday.id)).live
        same = await races.daily(room.actor(1))
        assert (same.id, same.closes_at) == (sunday.id, midnight)
        assert await room.store.owed.owed(GUILD) == posts
    room.now = midnight - 1
    assert (await runs.pick(room.actor(1), sunday.id, 0, 0)).run.turns
    assert not (await room.close(sunday)).live
    assert (await races.daily(room.actor(1))).day == sunday.day + 1


async def test_a_change_in_midweek_leaves_that_week_its_end_and_the_next_follows_the_zone(room):
    room.now = utc(2026, 6, 3, 12)
    await move_to(room, AUCKLAND)
    for room.now in (utc(2026, 6, 7, 23), utc(2026, 6, 8, 1)):
        await win(room)
    owed = await room.store.owed.owed(GUILD)
    assert {item.subject: due for item, due in owed if item.kind is Topic.WEEK} == {
        day(2026, 6, 1): utc(2026, 6, 8, 0, 3),
        day(2026, 6, 8): utc(2026, 6, 14, 12, 3),
    }
