"""Reads the day and the time of a game night, as a manager types them."""

import re

from babel import Locale
from babel.dates import get_day_names

from bot.host.denial import Denied, Why
from bot.host.servers.spelling import LANGUAGES, plain

MAX_TYPED = 20
OFF = "off"
_SHORTEST_DAY = 3
# Words that leave a weekly day as it is. Any other might change it, as in "every other Friday".
_AROUND_A_DAY = re.compile(
    r"every|each|on|weekly|nights?|evenings?"
    r"|cada|el|los|tod[oa]s?|[ao]s|aos|na|chaque|tous|les?|soirs?|jeden|am|abends?|हर|को"
)
_TIME = re.compile(
    r"""
    (?:at|um|a|as|alas)?
    (?P<hour>\d{1,2}) (?P<mark>[:.h])? (?P<minute>\d\d)?
    (?: (?P<half>[ap]) (?:\.?m)? | uhr | h | hr?s | horas | heures | hours | min )? \.?
    """,
    re.VERBOSE,
)
_NAMED_TIMES = {"midnight": 0, "noon": 12 * 60}


def parse_day(text: str) -> int | None:
    """0 for Monday, or None for `off`. The first three letters are enough, if they fit one day."""
    if plain(text) == OFF:
        return None
    words = map(plain, text.replace("-", " ").split())
    typed = "".join(word.removesuffix("s") for word in words if not _AROUND_A_DAY.fullmatch(word))
    if len(typed) >= _SHORTEST_DAY:
        for language in LANGUAGES:
            names = get_day_names(locale=language).items()
            found = [int(weekday) for weekday, name in names if plain(name).startswith(typed)]
            if len(found) == 1:
                return found[0]
    raise Denied(Why.NO_SUCH_WEEKDAY)


def parse_time(text: str) -> int:
    """Minutes from midnight. `8` and `8:00` are refused, as they often mean the evening."""
    # Punctuation stays, so that a range such as `20-22` is not read as 20:22.
    spelt = "".join(plain(each) if each.isalpha() else each.strip() for each in text)
    if not (typed := _TIME.fullmatch(spelt)):
        return _named_time(spelt)
    hour, minute = int(typed["hour"]), int(typed["minute"] or 0)
    if typed["half"]:
        is_clear = 1 <= hour <= 12
        hour = hour % 12 + (12 if typed["half"] == "p" else 0)
    else:
        is_24_hour_style = len(typed["hour"]) == 2 or hour == 0
        is_clear = hour > 12 or (is_24_hour_style and bool(typed["mark"] or typed["minute"]))
    if not is_clear or hour > 23 or minute > 59:
        raise Denied(Why.NO_SUCH_TIME)
    return hour * 60 + minute


def _named_time(spelt: str) -> int:
    """Such as `noon`, `12 noon` or `minuit`."""
    if (word := re.sub(r"^(at)?(12([:.]00)?)?", "", spelt)).isalpha():
        for language in LANGUAGES:
            names = Locale.parse(language).day_periods["format"]["wide"]
            for period, minutes in _NAMED_TIMES.items():
                if word == plain(names.get(period, "")):
                    return minutes
    raise Denied(Why.NO_SUCH_TIME)
