"""What a word means, in any of the bot's languages. The words themselves are in words.toml."""

import re
import tomllib
import unicodedata
from collections import defaultdict
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache, lru_cache
from importlib.resources import files

from engine.board import CROCODILE_STEP, TRAMPOLINE_STEP, JumpKind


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
    TOTAL = auto()
    TYPE = auto()
    NAME = auto()
    NOTE = auto()
    SETTING = auto()  # A key whose number is never a square or the size.
    GROUP = auto()  # A key that other keys are gathered under.
    DIRECTION = auto()
    FILLER = auto()
    POSTPOSITION = auto()
    UNKNOWN = auto()


@dataclass(frozen=True)
class Label:
    """A word for jumps. It has no kind if it covers several, as `snakes and ladders` does."""

    kind: JumpKind | None = None
    is_plural: bool = True

    @property
    def step(self) -> int:
        """How far a crocodile or a trampoline leads. It is 0 for any other kind."""
        return _STEPS.get(self.kind, 0)


LABELS = {
    **{Meaning(kind): Label(kind, is_plural=False) for kind in JumpKind},
    **{Meaning(f"{kind}s"): Label(kind) for kind in JumpKind},
    Meaning.JUMPS: Label(),
}
STARTS = {Meaning.START, Meaning.FROM}
ENDS = {*STARTS, Meaning.TO, Meaning.HEAD, Meaning.TAIL, Meaning.BOTTOM, Meaning.TOP}
MEASURES = {Meaning.SIZE, Meaning.SQUARES, Meaning.ROWS, Meaning.COLUMNS}

_STEPS: dict[JumpKind | None, int] = {
    JumpKind.CROCODILE: CROCODILE_STEP,
    JumpKind.TRAMPOLINE: TRAMPOLINE_STEP,
}
_ACCENTS = re.compile("[\u0300-\u036f\u093c]")


def meaning_of(word: str) -> Meaning:
    return _meanings(word)[0]


def can_mean(word: str, meaning: Meaning) -> bool:
    return meaning in _meanings(word)


def one_label(labels: list[Label]) -> Label | None:
    """What some labels say together, as `🐍 Snakes` do. Crocodiles join no other kind."""
    kinds = {label.kind for label in labels if label.kind}
    if len(kinds) > 1:
        return Label() if kinds == {JumpKind.SNAKE, JumpKind.LADDER} else None
    is_plural = any(label.is_plural for label in labels)
    return Label(next(iter(kinds), None), is_plural) if labels else None


@lru_cache(maxsize=1024)
def _meanings(word: str) -> list[Meaning]:
    return _vocabulary().get(folded(word), [Meaning.UNKNOWN])


def folded(word: str) -> str:
    return _ACCENTS.sub("", unicodedata.normalize("NFD", word.casefold()))


@cache
def _vocabulary() -> dict[str, list[Meaning]]:
    languages = tomllib.loads((files(__package__) / "words.toml").read_text("utf-8"))
    vocabulary = defaultdict[str, list[Meaning]](list)
    for meaning in Meaning:
        for language in languages.values():
            for word in language.get(meaning, "").split():
                vocabulary[folded(word)].append(meaning)
    return dict(vocabulary)
