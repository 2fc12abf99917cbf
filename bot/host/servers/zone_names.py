"""The time zones and what people call them, from tzdata and Babel's CLDR data.

Each table is built when it is first needed.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from datetime import date, datetime, timedelta
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from babel import Locale
from babel.core import get_global

from bot.host.servers.spelling import plain
from storage.model.calendar import read_zone

UTC = "UTC"
# Past these counts, more signs of use or more zones with the same time say nothing about size.
_WELL_KNOWN = 3
_WIDELY_KEPT = 6
_MAINLAND = re.compile("most of|mainland")

# The zones that each plainly spelt name can mean.
Index = dict[str, tuple[str, ...]]


class Zone(NamedTuple):
    """`offsets` and `abbreviations` are January's and July's."""

    name: str
    country: str
    offsets: tuple[timedelta | None, ...]
    abbreviations: tuple[str, ...]

    @property
    def has_summer_time(self) -> bool:
        return len(set(self.offsets)) > 1


@cache
def zones() -> dict[str, Zone]:
    """UTC and the zones of places, the best known first.

    Names such as EST and Etc/GMT+5 are left out. The first ignores summer time, and the sign of
    the second is the opposite of what people expect.
    """
    places = [_zone(name, country) for country, name, _ in _table("zone.tab")]
    return {zone.name: zone for zone in [_zone(UTC, ""), *_best_known_first(places)]}


@cache
def exact_names() -> Index:
    """The zones' names and cities, old and new, spelt plainly."""
    pairs = [(words, name) for name in zones() for words in (name, _city(name))]
    pairs += _cities(Locale("en"))
    pairs += [(old, name) for old, name in _old_names().items() if "/" in old]
    for old, name in _old_places().items():
        # Old names such as US/Central and Australia/West do not end in a city.
        region = old.partition("/")[0]
        if name.startswith(f"{region}/") and region != "Australia":
            pairs.append((_city(old), name))
    return _index(pairs)


@cache
def loose_names(language: str) -> Index:
    """Cities, countries, abbreviations and names such as Pacific Time, spelt plainly."""
    locale = Locale.parse(language)
    pairs = list(_cities(locale))
    for zone in zones().values():
        names = [locale.territories.get(zone.country, ""), *_clock_names(locale, zone)]
        pairs += [(name, zone.name) for name in names]
        if language == "en":
            pairs += [(name, zone.name) for name in zone.abbreviations if name.isalpha()]
    if language == "en":
        pairs += [(_city(old), name) for old, name in _old_places().items()]
    return _index(pairs)


def of_country_code(code: str) -> set[str]:
    """Such as US, USA or UK."""
    countries = get_global("territory_aliases").get(code.upper(), [code.upper()])
    return {zone.name for zone in zones().values() if zone.country in countries}


def _best_known_first(places: list[Zone]) -> list[Zone]:
    """Neither source gives populations, so this counts the signs that a zone is much used.

    They are: being the largest place with its clocks, being on Windows' short list, and each old
    name that is kept for it. Covering most of a country counts twice. Zones that tie in everything
    keep tzdata's order.
    """
    largest = {name for _, name, _ in _table("zonenow.tab")}
    mainlands = {name for _, name, note in _table("zone.tab") if _MAINLAND.search(note)}
    on_windows = set(map(_current, get_global("windows_zone_mapping").values()))
    signs = Counter([*largest, *on_windows, *get_global("zone_aliases").values()])
    signs.update(dict.fromkeys(mainlands, 2))
    keeping = Counter(_shared_times().values())
    in_country = Counter(zone.country for zone in places)

    def renown(zone: Zone) -> tuple[int, ...]:
        return (
            zone.country != "AQ",  # Antarctica's stations have many old names, and few people.
            min(signs[zone.name], _WELL_KNOWN),
            min(keeping[_shared_times().get(zone.name, "")], _WIDELY_KEPT),
            zone.has_summer_time,
            in_country[zone.country],
            zone.name in largest,
        )

    return sorted(places, key=renown, reverse=True)


def _zone(name: str, country: str) -> Zone:
    clocks, year = read_zone(name), date.today().year
    seasons = [datetime(year, month, 15, tzinfo=clocks) for month in (1, 7)]
    offsets = tuple(each.utcoffset() for each in seasons)
    return Zone(name, country, offsets, tuple(each.tzname() or "" for each in seasons))


def _table(file: str) -> list[tuple[str, str, str]]:
    """The country, the zone and the note of each row in one of tzdata's tables."""
    lines = files("tzdata").joinpath(f"zoneinfo/{file}").read_text("utf-8").splitlines()
    rows = [line.split("\t") for line in lines if not line.startswith("#")]
    return [(row[0], row[2], "".join(row[3:])) for row in rows]


def _old_names() -> dict[str, str]:
    """Each with the zone's name today."""
    aliases = {old: _current(old) for old in [*get_global("zone_aliases"), "Etc/UTC"]}
    return {old: name for old, name in aliases.items() if name in zones()}


def _old_places() -> dict[str, str]:
    """Without the old names that mislead: EST is Panama's, and Pacific/Samoa is not in Samoa."""
    countries = set(Locale("en").territories.values())
    return {
        old: name
        for old, name in _old_names().items()
        if not old.isupper() and _city(old) not in countries
    }


def _current(name: str) -> str:
    current: str = get_global("zone_aliases").get(name, name)
    return UTC if current == "Etc/UTC" else current


def _city(name: str) -> str:
    return name.rpartition("/")[2]


def _cities(locale: Locale) -> Iterator[tuple[str, str]]:
    for name, words in locale.time_zones.items():
        if "city" in words and _current(name) in zones():
            yield words["city"], _current(name)


@cache
def _shared_times() -> dict[str, str]:
    """CLDR's id for the time that each zone keeps along with others, such as Europe_Central."""
    return {_current(name): time for name, time in get_global("meta_zones").items()}


def _clock_names(locale: Locale, zone: Zone) -> Iterator[str]:
    words: Mapping[str, Any] = locale.meta_zones.get(_shared_times().get(zone.name), {})
    for length in ("long", "short"):
        for season, name in words.get(length, {}).items():
            if season != "daylight" or zone.has_summer_time:
                yield name


def _index(pairs: list[tuple[str, str]]) -> Index:
    index: Index = {}
    for words, name in pairs:
        if (spelt := plain(words)) and name not in index.get(spelt, ()):
            index[spelt] = (*index.get(spelt, ()), name)
    return index
