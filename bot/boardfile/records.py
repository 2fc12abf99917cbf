"""Keys and their values, which a table's row and a JSON object both are."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from bot.boardfile.facts import (
    Count,
    End,
    Fact,
    Form,
    Ignored,
    Label,
    LoneNumber,
    Remark,
    Size,
    Square,
    Squares,
)
from bot.boardfile.refusals import NO_SQUARE, SIZE_WITHOUT_NUMBER, UNCLEAR, UNKNOWN_WORD, refuse
from bot.boardfile.text import read_line
from bot.boardfile.tokens import has_digit, joined, number, words_in
from bot.boardfile.words import ENDS, LABELS, MEASURES, Meaning, can_mean, meaning_of

_WHOLE_NUMBER = re.compile(r"[-+−]?\d{1,9}([.,]00?)?")
_EMPTY = ("", "null", "none", "-", "–", "—")


def _whole_number(text: str) -> int | None:
    """A spreadsheet may write 16 as 16.0, or as 16,00."""
    return number(text.replace(",", ".")) if _WHOLE_NUMBER.fullmatch(text) else None


@dataclass(frozen=True)
class Key:
    """What a key or a column's header means. `Snake head` has a label and an end."""

    meaning: Meaning
    label: Label | None = None
    end: End | None = None

    @property
    def is_label(self) -> bool:
        return self.meaning in LABELS


@lru_cache(maxsize=256)  # A table's keys come again on every row.
def key_of(text: str) -> Key:
    words = words_in(text)
    meaningful = [word for word in words if not can_mean(word, Meaning.FILLER)] or words
    meanings = [meaning_of(word) for word in meaningful]
    labels = [LABELS[meaning] for meaning in meanings if meaning in LABELS]
    ends = [meaning for meaning in meanings if meaning in ENDS]
    others = set(meanings) - {*LABELS, *ENDS, Meaning.DIRECTION}
    label = labels[0] if labels else None
    for other in labels[1:]:
        label = label and joined(label, other)
    if Meaning.TYPE in others:
        return Key(Meaning.TYPE)
    if Meaning.SETTING in others and not labels:
        return Key(Meaning.SETTING)
    if has_digit(text) and not labels:  # Only jumps are numbered, as in `snake_1`.
        return Key(Meaning.UNKNOWN)
    if ends and others <= {Meaning.SQUARE, Meaning.COUNT}:
        return Key(ends[-1], label, ENDS[ends[-1]])
    if label and others <= {Meaning.SQUARE, Meaning.SQUARES, Meaning.BOARD}:
        return Key(Meaning.JUMPS, label)
    if label and others <= {Meaning.COUNT, Meaning.TOTAL}:
        return Key(Meaning.COUNT, label)
    core = others - {Meaning.BOARD, Meaning.COUNT, Meaning.TOTAL} or others
    return Key(core.pop() if len(core) == 1 and not labels and not ends else Meaning.UNKNOWN)


@dataclass(frozen=True)
class Field:
    """A value, with its key if it has one. A list or a map has `items`."""

    line: int
    name: str
    text: str
    items: Sequence["Field"] | None = None
    is_map: bool = False

    @property
    def key(self) -> Key:
        return key_of(self.name)

    @property
    def number(self) -> int | None:
        return _whole_number(self.text)

    @property
    def is_keyed_by_square(self) -> bool:
        return _whole_number(self.name) is not None

    @property
    def is_empty(self) -> bool:
        return self.text.lower() in _EMPTY

    def __str__(self) -> str:
        return f"{self.name}: {self.text}" if self.name else self.text


def names_ends(fields: Sequence[Field]) -> bool:
    """Whether these fields are those of a jump. A `source: a book` alone makes none."""
    ends = [field for field in fields if field.key.end or field.key.meaning is Meaning.SQUARE]
    named = [field for field in ends if field.key.end]
    is_typed = any(label_in(field) for field in fields if field.key.meaning is Meaning.TYPE)
    has_square = any(field.number is not None for field in ends)
    return len(named) > 1 or (has_square and bool(named or is_typed or len(fields) <= 2))


def read_jump(fields: Sequence[Field], label: Label | None) -> Iterator[Fact]:
    """The fields of one jump, or of several side by side. The other fields are ignored."""
    ends = _ends_among(fields)
    taken = {id(field) for field, _ in ends}
    for field in fields:
        if id(field) in taken or field.is_empty:
            continue
        if own_label := label_in(field):
            label = own_label
        elif _is_unknown_label(field):
            raise refuse(UNKNOWN_WORD, field.line, field.text)
        elif field.key.is_label and field.items is None:
            yield from read_value(field, field.key.label)
        elif field.key.meaning in MEASURES and not label:
            yield from read_size(field)
        else:
            yield Ignored(field.line, str(field))
    for pair in _in_pairs(ends):
        if filled := [(field, end) for field, end in pair if not field.is_empty]:
            yield _squares(filled, label)


def label_in(field: Field) -> Label | None:
    """The kind that a value names, under whatever key."""
    if field.items is not None or has_digit(field.text) or not key_of(field.text).is_label:
        return None
    label = key_of(field.text).label
    match field.key.meaning:
        case Meaning.TYPE:
            return label
        case Meaning.NAME | Meaning.NOTE:  # A ladder may be called Cobra.
            return label if label and label.step else None
    return None if len(field.text) == 1 and field.text.isascii() else label  # `L` may be a grade.


def _is_unknown_label(field: Field) -> bool:
    """Whether a value says that its row is something else than a jump, such as a sum."""
    meaning = field.key.meaning
    if meaning is Meaning.TYPE:
        return True
    words = words_in(field.text) if field.items is None else []
    if meaning is Meaning.NOTE and len(words) > 1:  # A total disaster
        return False
    return any(meaning_of(word) is Meaning.TOTAL for word in words)


def _ends_among(fields: Sequence[Field]) -> list[tuple[Field, End]]:
    """In `square,snake,ladder` the square is where a jump starts, and its kind where it ends."""
    named = [(field, field.key.end) for field in fields if field.key.end]
    squares = [f for f in fields if f.key.meaning is Meaning.SQUARE and f.items is None]
    if len({end for _, end in named}) > 1 or not (named or squares):
        return named
    has_start = any(end is not End.TO for _, end in named)
    starts = [] if has_start else [(field, End.FROM) for field in squares]
    kinds = [(f, End.TO) for f in fields if f.key.is_label and f.number is not None]
    return [*named, *starts, *kinds]


def _in_pairs(ends: list[tuple[Field, End]]) -> list[list[tuple[Field, End]]]:
    filled = [(field, end) for field, end in ends if not field.is_empty]
    shares_start = sum(end in (End.FROM, End.START) for _, end in ends) == 1
    if len(ends) <= 2 or (shares_start and len(filled) <= 2):
        return [filled]
    if len(ends) % 2:
        raise refuse(UNCLEAR, ends[0][0].line)
    by_kind = sorted(ends, key=lambda end: str(end[0].key.label))
    return [by_kind[place : place + 2] for place in range(0, len(by_kind), 2)]


def _squares(ends: list[tuple[Field, End]], label: Label | None) -> Squares:
    squares, line = [], ends[0][0].line
    for field, end in ends:
        if field.items is not None:  # One list of starts, and another of ends.
            raise refuse(UNCLEAR, field.line)
        if field.number is None:
            raise refuse(NO_SQUARE, field.line, field.text)
        squares.append(Square(field.number, end))
    labels = {field.key.label for field, _ in ends if field.key.label}
    if len({each.kind for each in labels}) > 1:
        raise refuse(UNCLEAR, line)
    text = " ".join(str(field) for field, _ in ends)
    return Squares(line, text, tuple(squares), Form.JUMP, next(iter(labels), label))


def read_size(field: Field) -> list[Fact]:
    measure = MEASURES[field.key.meaning]
    if field.number is not None:
        return [Size(field.line, str(field), measure, field.number)]
    facts = read_line(f"{measure} {field.text}", field.line)  # Such as `5x6`.
    if not all(isinstance(fact, Size) for fact in facts):
        raise refuse(SIZE_WITHOUT_NUMBER, field.line)
    return facts


def read_value(field: Field, label: Label | None) -> Iterator[Fact]:
    """A single value among jumps, such as `16 -> 6`, or `14` as a crocodile."""
    if label and field.name and field.number is not None and not (label.step and field.number):
        yield Count(field.line, str(field), label.kind, field.number)
        return
    for fact in read_line(field.text, field.line):
        match fact:
            case Squares(label=None):
                yield replace(fact, label=label)
            case LoneNumber() if label:
                yield Squares(fact.line, fact.text, (Square(fact.number),), Form.JUMP, label)
            case Remark() if label:
                raise refuse(UNKNOWN_WORD, fact.line, fact.word)
            case _:
                yield fact
