"""Time zones as managers type them: what is taken, and what is suggested for the rest."""

import json
from datetime import datetime
from importlib.resources import files

import pytest

from bot.host.denial import Denied
from bot.host.league.night_times import parse_day, parse_time
from bot.host.servers.time_zones import named, suggestions
from storage.model.calendar import read_zone
from tests.needs import SHARED


def offered(typed):
    with pytest.raises(Denied, match="NO_SUCH_TIME_ZONE") as refusal:
        named(typed)
    zones = refusal.value.values["suggestions"]
    assert len(zones) <= 3 and list(zones) == suggestions(typed)[: len(zones)]
    return zones


@pytest.mark.parametrize(
    ("zone", "spellings"),
    [
        ("America/Los_Angeles", ["america/los_angeles", " Los Angeles", "US/Pacific"]),
        ("America/Sao_Paulo", ["São Paulo", "America/São_Paulo", "Brazil/East"]),
        ("America/Argentina/Buenos_Aires", ["Buenos Aires", "America/Buenos_Aires"]),
        ("America/St_Johns", ["St. John's"]),
        ("Europe/Istanbul", ["Istanbul", "İstanbul"]),
        ("Europe/Kyiv", ["Kyiv", "Kiev", "Europe/Kiev"]),
        ("Asia/Kolkata", ["Calcutta"]),
        ("UTC", ["utc", "Etc/UTC"]),
    ],
)
def test_a_city_or_an_old_name_is_taken(zone, spellings):
    assert set(map(named, spellings)) == {zone}


def test_every_name_that_a_server_may_have_stored_is_taken_and_keeps_its_clocks():
    for name in files("tzdata").joinpath("zones").read_text().split():
        if "/" in name and not name.startswith("Etc/"):
            for when in (datetime(2027, 1, 15), datetime(2027, 7, 15)):
                assert read_zone(named(name)).utcoffset(when) == read_zone(name).utcoffset(when)


@pytest.mark.parametrize(
    ("zone", "spellings"),
    [
        ("America/New_York", ["EST", "edt", "ET", "Eastern", "Eastern Time", "USA", "US"]),
        ("America/Chicago", ["CST", "Central", "Chicgo"]),
        ("America/Los_Angeles", ["PST", "PT", "Pacific Standard Time"]),
        ("America/Sao_Paulo", ["Brazil", "Brasil", "BRT"]),
        ("America/Guayaquil", ["Ecuador"]),
        ("Europe/London", ["BST", "GMT", "UK", "United Kingdom", "Londres"]),
        ("Europe/Berlin", ["CET", "CEST", "Germany", "Deutschland"]),
        ("Europe/Lisbon", ["Portugal"]),
        ("Europe/Moscow", ["Russia", "MSK"]),
        ("Asia/Kolkata", ["IST", "India", "भारत", "GMT +5:30", "+0530", "UTC+5.5"]),
        ("Australia/Sydney", ["AEST", "Australia"]),
        ("Pacific/Apia", ["Samoa"]),
    ],
)
def test_for_an_abbreviation_an_offset_or_a_country_the_best_zone_is_suggested(zone, spellings):
    assert {typed: offered(typed)[0] for typed in spellings} == dict.fromkeys(spellings, zone)


def test_an_offset_is_found_in_either_season():
    assert {"Europe/Paris", "Europe/London", "Africa/Lagos"} <= set(suggestions("GMT+1"))
    assert {"America/New_York", "America/Chicago"} <= set(suggestions("UTC-5"))
    assert "Asia/Karachi" not in suggestions("UTC-5")


def test_the_start_of_a_name_is_completed():
    assert suggestions("paris") == ["Europe/Paris"]
    assert "Europe/Istanbul" in suggestions("ist")
    assert suggestions("europe/be")[0] == "Europe/Berlin"
    assert suggestions("")[0] == "UTC"


@pytest.mark.parametrize("typed", ["", "?", "../etc/passwd", "UTC+99", "Etc/GMT+5", "x" * 6000])
def test_nothing_is_suggested_for_nonsense(typed):
    assert offered(typed) == ()


def test_the_shared_samples():
    if not (path := SHARED / "typed-values.json").exists():
        pytest.skip(f"needs {path.name}")
    days = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
    read = {
        "time_zone": named,
        "time": lambda typed: "{:02}:{:02}".format(*divmod(parse_time(typed), 60)),
        "day": lambda typed: days[parse_day(typed)],
    }
    for sample in json.loads(path.read_text("utf-8")):
        if isinstance(sample["expected"], dict):
            assert offered(sample["typed"])[0] == sample["expected"]["suggests_first"]
        else:
            assert read[sample["field"]](sample["typed"]) == sample["expected"]
