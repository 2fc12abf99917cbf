"""Tells titles and settings from what may be a jump or the size."""

import re
from difflib import get_close_matches
from itertools import pairwise

from bot.boardfile.text import QUOTED
from bot.boardfile.words import ENDS, KINDS, KNOWN, MEASURES, SIGNS, Words

# A name without quotes ends at an arrow, or at a known word after a comma.
NAME = re.compile(
    r"""(?i)["']?\b(?:board.?)?(name|title|description|author|comment|notes?)["']? *[:=,] *"""
    rf"(?:({QUOTED})|.*?(?=[,;]\W{{0,8}}(?:{KNOWN})\b|\d{{1,9}} ?(?:--?>|→)|}}|$))"
)
SETTING = re.compile(r"(?i)(id|version|player|seat|dice|round|level|age|seed|font|colou?r)s?(\b|_)")
_SIZE_WORDS = [*MEASURES, "cells", "tiles", "length", "width", "height", "goal"]
_YEARS = set(range(1900, 2200))


def _beside_numbers(words: Words) -> Words:
    pairs = pairwise(word for word in words if word not in _YEARS)
    return Words(a for pair in pairs for a, b in (pair, pair[::-1]) if isinstance(b, int))


def has_pair(words: Words) -> bool:
    beside = _beside_numbers(words.without(*SIGNS, *ENDS))
    return len(beside.numbers) > (2 if beside.among({"ages", "Ages"}) else 0)


def may_be_size(text: str, words: Words) -> bool:
    """True of `sise 30` and `limit: 30`, but not of `Grandma 80`."""
    beside = set(_beside_numbers(words.without(*SIGNS)).unknown)
    near = any(get_close_matches(word.lower(), _SIZE_WORDS, cutoff=0.75) for word in beside)
    matters = any(n > 3 and n != 100 for n in words.numbers) or words == ["to", "-", 100]
    return matters and (near or bool(re.search(r"[:=]\W*\d{1,3}'?$", text)))


def is_title(text: str, words: Words, at_top: bool) -> bool:
    """Whether unknown words account for every number, as in `Jungle 2` or `seats: 4`."""
    numbers, bare = words.numbers, words.without(*SIGNS)
    if at_top and words[:-1] == ["jumps"]:  # "Snakes and Ladders 2".
        return True
    if all(word[0] in "-0123456789" for word in words.unknown) or re.search(r"#\D", text):
        return False
    beside = _beside_numbers(bare)
    starts_jump = words[1:2] == ["-"] and words[0] not in words.unknown
    if beside and (starts_jump or re.search("[>→]", text) or beside.among(KINDS - {"jumps"})):
        return False
    if not numbers or (SETTING.match(text) and len(numbers) < 2 + (words[1] == "-")):
        return True
    like_jump = _beside_numbers(words).among({",", *ENDS}) or bare[:-1] == numbers
    is_plain = _YEARS.intersection(numbers) or (len(numbers) == 1 and not like_jump)
    return at_top and bool(is_plain) and not has_pair(words)
