"""Reads the day and the time of a game night, as a manager types them."""

import re
import unicodedata

from bot.host.denial import Denied, Why

MAX_TYPED = 20
OFF = "off"
# Monday first. The other languages are those that the bot speaks.
WEEKDAYS = (
    ("monday", "lunes", "segunda-feira", "lundi", "montag", "सोमवार"),
    ("tuesday", "martes", "terça-feira", "mardi", "dienstag", "मंगलवार"),
    ("wednesday", "miércoles", "quarta-feira", "mercredi", "mittwoch", "बुधवार"),
    ("thursday", "jueves", "quinta-feira", "jeudi", "donnerstag", "गुरुवार"),
    ("friday", "viernes", "sexta-feira", "vendredi", "freitag", "शुक्रवार"),
    ("saturday", "sábado", "samedi", "samstag", "शनिवार"),
    ("sunday", "domingo", "dimanche", "sonntag", "रविवार"),
)
_SHORTEST_DAY = 3
_TIME = re.compile(
    r"(?P<hour>\d{1,2}) (?: (?P<mark>[:.h]) (?P<minute>\d\d)? )? (?:(?P<half>[ap])\.?m\.?|uhr)?",
    re.VERBOSE,
)


def parse_day(text: str) -> int | None:
    """0 for Monday, or None for `off`. The first three letters are enough, if they fit one day."""
    typed = _plain(text)
    if typed == OFF:
        return None
    found = [
        weekday
        for weekday, names in enumerate(WEEKDAYS)
        if any(f"{_plain(name)}s".startswith(typed) for name in names)
    ]
    if len(typed) < _SHORTEST_DAY or len(found) != 1:
        raise Denied(Why.NO_SUCH_WEEKDAY)
    return found[0]


def parse_time(text: str) -> int:
    """Minutes from midnight. `8` and `8:00` are refused, as they often mean the evening."""
    if not (typed := _TIME.fullmatch(_plain(text))):
        raise Denied(Why.NO_SUCH_TIME)
    hour, minute = int(typed["hour"]), int(typed["minute"] or 0)
    if typed["half"]:
        is_clear = 1 <= hour <= 12
        hour = hour % 12 + (12 if typed["half"] == "p" else 0)
    else:
        is_clear = hour > 12 or (len(typed["hour"]) == 2 and bool(typed["mark"]))
    if not is_clear or hour > 23 or minute > 59:
        raise Denied(Why.NO_SUCH_TIME)
    return hour * 60 + minute


def _plain(text: str) -> str:
    """Without capitals, accents or spaces."""
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(each for each in letters if not (unicodedata.combining(each) or each.isspace()))
