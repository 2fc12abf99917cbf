"""A game night's day and time as people type them, and the moments that follow from them."""

from datetime import UTC, datetime

import pytest

from bot.host.denial import Denied
from bot.host.league.night_times import parse_day, parse_time
from bot.host.servers import spelling
from bot.text.language import LANGUAGES
from storage.model.calendar import Calendar
from storage.model.night import first_night
from storage.model.settings import GameNight


def test_every_language_of_the_bot_is_read():
    assert set(spelling.LANGUAGES) == set(LANGUAGES)


def test_days_in_a_phrase():
    fridays = ["on Fridays", "every Friday night", "Fri.", "freitags", "jeden Freitag", "sexta"]
    fridays += ["às sextas-feiras", "los viernes", "le vendredi", "हर शुक्रवार"]
    assert set(map(parse_day, fridays)) == {4}
    assert list(map(parse_day, ["Tues", "Weds", "Thurs.", "Sat."])) == [1, 2, 3, 5]


@pytest.mark.parametrize(
    ("minutes", "spellings"),
    [
        (0, ["midnight", "12 midnight", "Mitternacht", "minuit", "0:00", "0h"]),
        (12 * 60, ["noon", "12 noon", "at 12:00 Noon", "midi", "1200"]),
        (8 * 60 + 30, ["0830", "830am", "8.30 a. m."]),
        (20 * 60 + 30, ["2030", "830pm", "8:30p", "20.30 Uhr", "20:30h", "às 20h30", "20:30 hrs"]),
    ],
)
def test_times_in_words_or_run_together(minutes, spellings):
    assert set(map(parse_time, spellings)) == {minutes}


def test_days():
    typed = ["Monday", " TUE ", "miercoles", "thurs", "Fridays", "sábado", "रविवार", "Off"]
    assert list(map(parse_day, typed)) == [0, 1, 2, 3, 4, 5, 6, None]


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "t",
        "fr",
        "5",
        "tomorrow",
        "friday saturday",
        "every",
        "not friday",
        "every other friday",
        "mon-fri",
    ],
)
def test_an_unclear_day_is_refused(typed):
    with pytest.raises(Denied, match="NO_SUCH_WEEKDAY"):
        parse_day(typed)


def test_times():
    evening = ["20:00", "8pm", "8 P.M.", "8:00 pm", "20", "20h", "20.00", "20 Uhr"]
    assert {parse_time(typed) for typed in evening} == {20 * 60}
    others = ["12am", "12pm", "00:05", "08:00", "20h30"]
    assert list(map(parse_time, others)) == [0, 720, 5, 480, 1230]


@pytest.mark.parametrize(
    "typed",
    [
        "",
        "8",
        "8:00",
        "10",
        "24:00",
        "20:60",
        "13pm",
        "8pm EST",
        "830",
        "0",
        "20-22",
        "8-9pm",
        "1 noon",
        "2460",
    ],
)
def test_an_unclear_time_is_refused(typed):
    with pytest.raises(Denied, match="NO_SUCH_TIME"):
        parse_time(typed)


@pytest.mark.parametrize(
    ("zone", "minutes", "after", "expected"),
    [
        ("America/Los_Angeles", 1200, "2027-03-08T03:00", ["03-08 04:00", "03-15 03:00"]),
        ("Europe/Paris", 150, "2027-03-22T00:00", ["03-28 01:30", "04-04 00:30"]),
        ("Europe/Paris", 150, "2027-10-25T00:00", ["10-31 00:30", "11-07 01:30"]),
        ("Pacific/Kiritimati", 0, "2027-01-02T09:00", ["01-02 10:00", "01-09 10:00"]),
    ],
)
def test_sundays_follow_the_clocks(zone, minutes, after, expected):
    sundays, calendar = GameNight(weekday=6, minutes=minutes, channel_id=1), Calendar(zone)
    first = first_night(sundays, calendar, datetime.fromisoformat(f"{after}Z").timestamp())
    second = first_night(sundays, calendar, first.starts_at, first.day)
    starts = [datetime.fromtimestamp(night.starts_at, UTC) for night in (first, second)]
    assert [f"{start:%m-%d %H:%M}" for start in starts] == expected
