"""Finds a time zone by the name that a manager types."""

from functools import cache
from zoneinfo import available_timezones

from bot.host.denial import Denied, Why

MAX_NAME = 64
_REGIONS = (
    "Africa",
    "America",
    "Antarctica",
    "Asia",
    "Atlantic",
    "Australia",
    "Europe",
    "Indian",
    "Pacific",
)


def named(typed: str) -> str:
    """Takes an IANA name in any case, or its city alone where only one zone has that city."""
    wanted = _plain(typed)
    found = [zone for zone in _zones() if _plain(zone) == wanted]
    found = found or [zone for zone in _zones() if _plain(zone.rpartition("/")[2]) == wanted]
    if len(found) != 1:
        raise Denied(Why.NO_SUCH_TIME_ZONE)
    return found[0]


def suggestions(typed: str) -> list[str]:
    """Those whose city begins with what was typed come first."""
    wanted = _plain(typed)
    found = [zone for zone in _zones() if wanted in _plain(zone)]
    return sorted(found, key=lambda zone: not _plain(zone.rpartition("/")[2]).startswith(wanted))


@cache
def _zones() -> list[str]:
    """Names such as EST and Etc/GMT+5 are left out. The first ignores summer time, and the sign of
    the second is the opposite of what people expect."""
    return [
        "UTC",
        *sorted(zone for zone in available_timezones() if zone.split("/")[0] in _REGIONS),
    ]


def _plain(name: str) -> str:
    return " ".join(name.replace("_", " ").casefold().split())
