"""What the header and the marks in a sheet of tasks mean, in any of the bot's languages."""

import re
import tomllib
from enum import StrEnum, auto
from functools import cache
from importlib.resources import files

from bot.boardfile.records import key_of
from bot.boardfile.words import Meaning, can_mean, folded, meaning_of

_LONGEST_NAME = 40
_DECORATION = re.compile(r"\(.*\)|[*_:?.-]")


class Column(StrEnum):
    SQUARE = auto()
    TASK = auto()
    TO = auto()
    STOP = auto()


def column_of(name: str) -> Column | None:
    """A whole name must fit: `Tile number` is the square, and `Task points` is nothing."""
    if len(name) > _LONGEST_NAME or not (words := _DECORATION.sub(" ", name).split()):
        return None
    rest = [word for word in words if not (says(word, "square") or can_mean(word, Meaning.SQUARE))]
    if not rest:
        return Column.SQUARE
    if says(rest[0], "task") and all(can_mean(word, Meaning.NOTE) for word in rest[1:]):
        return Column.TASK
    if all(says(word, "stop") for word in rest):
        return Column.STOP
    if any(says(word, "amount") for word in words):
        return None
    words = [word for word in words if not says(word, "moving")] or words
    key = key_of(" ".join(word for word in words if meaning_of(word) is not Meaning.FILLER))
    return Column.TO if key.meaning is Meaning.TO or key.is_label else None


def says(word: str, meaning: str) -> bool:
    """`meaning` is a key in task_words.toml."""
    return folded(word) in _words(meaning)


@cache
def _words(meaning: str) -> set[str]:
    languages = tomllib.loads((files(__package__) / "task_words.toml").read_text("utf-8"))
    return {folded(word) for each in languages.values() for word in each.get(meaning, "").split()}
