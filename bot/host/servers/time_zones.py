"""Finds a time zone by what a manager types. What could mean several is only ever suggested."""

import re
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from difflib import get_close_matches

from bot.host.denial import Denied, Why
from bot.host.servers.spelling import LANGUAGES, plain
from bot.host.servers.zone_names import Index, exact_names, loose_names, of_country_code, zones

MAX_NAME = 64
_IN_A_REFUSAL = 3
_OFFSET = re.compile(
    r"\(? (?:utc|gmt)? (?P<sign>[-+\N{MINUS SIGN}]) (?P<hours>\d\d?)"
    r"(?: [:.h]? (?P<minutes>\d\d) | (?P<half>[.,]5) )? h? \)?",
    re.VERBOSE,
)


def named(typed: str) -> str:
    """Takes an IANA name, old or new, or its city alone where only one zone has that city."""
    found = exact_names().get(plain(typed), ())
    if len(found) != 1:
        best = next(filter(None, _matches(typed)), []) if plain(typed) else []
        raise Denied(Why.NO_SUCH_TIME_ZONE, suggestions=tuple(best[:_IN_A_REFUSAL]))
    return found[0]


def suggestions(typed: str) -> list[str]:
    """The best first. What was typed may be only the start of a name."""
    if not (wanted := plain(typed)):
        return list(zones())
    best = next(filter(None, _matches(typed)), [])
    return list(dict.fromkeys(best + _starting_with(wanted, exact_names())))


def _matches(typed: str) -> Iterator[list[str]]:
    """The zones for each way to read what was typed, from the surest way to the loosest."""
    if offset := _OFFSET.fullmatch("".join(typed[:MAX_NAME].casefold().split())):
        yield _at_offset(offset)
        return
    wanted = plain(typed[:MAX_NAME])
    english = [exact_names(), loose_names("en")]
    for names in english:
        yield _ranked(names.get(wanted, ()))
    yield _ranked(of_country_code(wanted))
    for names in english:
        yield _starting_with(wanted, names)
    for names in english:
        yield _ranked(zone for name in names if wanted in name for zone in names[name])
    for language in LANGUAGES[1:]:
        yield _ranked(loose_names(language).get(wanted, ()))
        yield _starting_with(wanted, loose_names(language))
    for names in english:
        misspelt = get_close_matches(wanted, names, n=1, cutoff=0.8)
        yield _ranked(zone for name in misspelt for zone in names[name])


def _at_offset(typed: re.Match[str]) -> list[str]:
    """The zones that have this offset at this time of year, and then in the other season."""
    minutes = 30 if typed["half"] else int(typed["minutes"] or 0)
    size = timedelta(hours=int(typed["hours"]), minutes=minutes)
    offset = size if typed["sign"] == "+" else -size
    is_like_july = 4 <= date.today().month <= 10
    now = _ranked(name for name, zone in zones().items() if zone.offsets[is_like_july] == offset)
    ever = _ranked(name for name, zone in zones().items() if offset in zone.offsets)
    return list(dict.fromkeys(now + ever))


def _starting_with(wanted: str, names: Index) -> list[str]:
    """A zone that shows what was typed comes before one that only has it in an old name."""
    found = _ranked(zone for name in names if name.startswith(wanted) for zone in names[name])
    return sorted(found, key=lambda zone: wanted not in plain(zone))


def _ranked(names: Iterable[str]) -> list[str]:
    """The best known first. A zone whose clocks match an earlier one's goes to the end, so that
    the first few are real choices."""
    wanted = set(names)
    found = [zone for zone in zones().values() if zone.name in wanted]
    leaders: dict[object, str] = {}
    for zone in found:
        leaders.setdefault(zone.offsets, zone.name)
    return list(dict.fromkeys([*leaders.values(), *(zone.name for zone in found)]))
