"""What a word means, in any of the bot's languages. The words themselves are in words.toml."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from difflib import get_close_matches
from enum import StrEnum, auto
from functools import cache, lru_cache
from importlib.resources import files

from bot.boardfile.facts import End, Label, Measure
from engine.board import JumpKind


class Meaning(StrEnum):
    """In order of precedence, for a word that has several."""

    SNAKES = auto()
    LADDERS = auto()
    CROCODILES = auto()
    TRAMPOLINES = auto()
    SNAKE = auto()
    LADDER = auto()
    CROCODILE = auto()
    TRAMPOLINE = auto()
    JUMPS = auto()
    START = auto()
    FROM = auto()
    TO = auto()
    HEAD = auto()
    TAIL = auto()
    BOTTOM = auto()
    TOP = auto()
    SIZE = auto()
    SQUARES = auto()
    ROWS = auto()
    COLUMNS = auto()
    BOARD = auto()
    SQUARE = auto()
    COUNT = auto()
    TOTAL = auto()
    TYPE = auto()
    NAME = auto()
    NOTE = auto()
    SETTING = auto()  # A key whose number is never a square or the size.
    GROUP = auto()  # A key that other keys are gathered under.
    NEAR_SIZE = auto()  # A word whose number may be meant as the size.
    DIRECTION = auto()
    MONTH = auto()
    FILLER = auto()
    POSTPOSITION = auto()
    UNKNOWN = auto()


LABELS = {
    **{Meaning(kind): Label(kind, is_plural=False) for kind in JumpKind},
    **{Meaning(f"{kind}s"): Label(kind, is_plural=True) for kind in JumpKind},
    Meaning.JUMPS: Label(None, is_plural=True),
}
ENDS = {Meaning(end): end for end in End}
MEASURES = {
    Meaning.SIZE: Measure.SIZE,
    Meaning.SQUARES: Measure.SIZE,
    Meaning.ROWS: Measure.ROWS,
    Meaning.COLUMNS: Measure.COLUMNS,
}

_ACCENTS = re.compile("[\u0300-\u036f\u093c]")
_LONGEST_WORD = 20


def meaning_of(word: str) -> Meaning:
    return _vocabulary().get(_folded(word), [Meaning.UNKNOWN])[0]


def can_mean(word: str, meaning: Meaning) -> bool:
    return meaning in _vocabulary().get(_folded(word), [])


def resembles_size(word: str) -> bool:
    """As `sise` does, and a compound such as `Feldgröße`."""
    endings = (word[start:] for start in range(-min(len(word), _LONGEST_WORD), 0))
    is_compound = any(meaning_of(ending) is Meaning.SIZE for ending in endings)
    return is_compound or _resembles(word, (*MEASURES, Meaning.NEAR_SIZE))


def resembles_short_kind(word: str) -> bool:
    """A mistyped crocodile or trampoline has one number, and could pass for a setting."""
    return _resembles(word, (Meaning.CROCODILES, Meaning.TRAMPOLINES))


def _resembles(word: str, meanings: tuple[Meaning, ...]) -> bool:
    word = _folded(word)[:_LONGEST_WORD]
    # Typing slips spare the first letter: `sise` is close to `size`, but `miles` is not to `tiles`.
    return bool(get_close_matches(word, _words_starting(word[:1], meanings), cutoff=0.75))


@lru_cache(maxsize=256)
def _words_starting(letter: str, meanings: tuple[Meaning, ...]) -> list[str]:
    known = _vocabulary().items()
    return [word for word, its in known if word.startswith(letter) and its[0] in meanings]


def _folded(word: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold()))


@cache
def _vocabulary() -> dict[str, list[Meaning]]:
    languages = tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))
    vocabulary = defaultdict[str, list[Meaning]](list)
    for meaning in Meaning:
        for language in languages.values():
            for word in language.get(meaning, "").split():
                vocabulary[_folded(word)].append(meaning)
    return dict(vocabulary)
