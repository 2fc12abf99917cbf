"""Tells titles and settings from what may be a jump or the size."""

import re
from difflib import get_close_matches
from itertools import pairwise

from bot.boardfile.words import ENDS, KINDS, KNOWN, MEASURES, Word, Words

SETTING = re.compile(r"(?i)(id|version|player|seat|dice|round|level|age|seed|font|colou?r)s?(\b|_)")
_SIZE_WORDS = [*MEASURES, "cells", "tiles", "length", "width", "height", "goal"]
_YEARS = set(range(1900, 2200))
_LIKE_A_JUMP = re.compile(rf"(?i)[>→]|^\W*(\d+|{KNOWN}) *[-:=]")
_LIKE_A_ROW = re.compile(r"\d *[,;\t|]|[,;\t|] *\d|^\W*\d+ \S+$")


def _beside_numbers(words: list[Word]) -> Words:
    pairs = pairwise(word for word in words if word not in _YEARS)
    return Words(a for pair in pairs for a, b in (pair, pair[::-1]) if isinstance(b, int))


def has_pair(words: Words) -> bool:
    beside = _beside_numbers([word for word in words.bare if word not in ENDS])
    return len(beside.numbers) > (2 if beside.among({"ages", "Ages"}) else 0)


def may_be_size(text: str, words: Words) -> bool:
    """True of `sise 30` and `limit: 30`, but not of `Grandma 80`."""
    beside = map(str.lower, set(_beside_numbers(words.bare).unknown))
    near = any(a[0] == b[0] for a in beside for b in get_close_matches(a, _SIZE_WORDS, cutoff=0.75))
    matters = any(n > 3 and n != 100 for n in words.numbers) or words == ["to", 100]
    return matters and (near or bool(re.search(r"[:=]\W*\d{1,3}'?$", text)))


def is_title(text: str, words: Words, at_top: bool) -> bool:
    """Whether unknown words account for every number, as in `Jungle 2` or `seats: 4`."""
    numbers, beside = words.numbers, _beside_numbers(words.bare)
    if at_top and words.bare == ["jumps", *numbers[:1]]:  # "Snakes and Ladders 2".
        return bool(numbers)
    if all(word[0] in "-0123456789" for word in words.unknown) or re.search(r"#\D", text):
        return False
    if beside and (_LIKE_A_JUMP.search(text) or beside.among(KINDS - {"jumps"})):
        return False
    if not numbers or (SETTING.match(text) and len(numbers) < 2 + (":" in text or "=" in text)):
        return True
    is_lone = len(numbers) == 1 and not (beside.among(ENDS) or _LIKE_A_ROW.search(text))
    return at_top and (is_lone or bool(_YEARS.intersection(numbers))) and not has_pair(words)
