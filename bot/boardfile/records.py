"""Keys and their values, which a table's row and a JSON object both are."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from bot.boardfile import refusals
from bot.boardfile.draft import Draft, Quote
from bot.boardfile.jumps import Heading, Square, one_jump, read_jumps
from bot.boardfile.refusals import refuse
from bot.boardfile.text import sizes_in
from bot.boardfile.tokens import has_digit, holds_pair, words_in
from bot.boardfile.words import ENDS, LABELS, MEASURES, STARTS, Label, Meaning, can_mean, one_label

_WHOLE_NUMBER = re.compile(r"([-+]?\d{1,9})([.,]00?)?")  # A sheet may write 16 as 16.0 or 16,00.
_EMPTY = ("", "null", "none", "-", "–", "—")


def whole_number(text: str) -> int | None:
    return int(match[1]) if (match := _WHOLE_NUMBER.fullmatch(text)) else None


@dataclass(frozen=True)
class Key:
    """What a key or a column's header means. `Snake head` means the head, and has a label."""

    meaning: Meaning
    label: Label | None = None

    @property
    def is_label(self) -> bool:
        return self.meaning is Meaning.JUMPS


@lru_cache(maxsize=1024)  # A table's keys come again on every row.
def key_of(text: str) -> Key:
    if has_digit(text):
        return Key(Meaning.UNKNOWN)
    words = words_in(text)
    words = [word for word in words if not can_mean(word.text, Meaning.FILLER)] or words
    meanings = [Meaning(word.type) for word in words]
    label = one_label([LABELS[meaning] for meaning in meanings if meaning in LABELS])
    ends = [meaning for meaning in meanings if meaning in ENDS]
    others = set(meanings) - {*LABELS, *ENDS, Meaning.DIRECTION}
    if Meaning.TYPE in others:
        return Key(Meaning.TYPE)
    if Meaning.SETTING in others and not label:
        return Key(Meaning.SETTING)
    if ends and others <= {Meaning.SQUARE}:
        return Key(ends[-1], label)
    if label and others <= {Meaning.SQUARE, Meaning.SQUARES, Meaning.BOARD}:
        return Key(Meaning.JUMPS, label)
    core = others - {Meaning.BOARD, Meaning.TOTAL} or others
    return Key(core.pop() if len(core) == 1 and not label and not ends else Meaning.UNKNOWN)


@dataclass(frozen=True)
class Entry:
    """A value, with its key if it has one. A list or a map has `items`."""

    line: int
    name: str
    text: str
    items: Sequence["Entry"] | None = None
    is_map: bool = False

    @property
    def key(self) -> Key:
        return key_of(self.name)

    @property
    def number(self) -> int | None:
        return whole_number(self.text)

    @property
    def is_empty(self) -> bool:
        return self.text.lower() in _EMPTY

    @property
    def quote(self) -> Quote:
        return Quote(self.line, f"{self.name}: {self.text}" if self.name else self.text)

    def square(self, end: Meaning | None = None) -> Square:
        if (number := self.number) is None:
            raise refuse(refusals.NO_SQUARE, self.line, self.text)
        return Square(number, end)


def read_size(measure: str, entry: Entry, draft: Draft) -> None:
    """`measure` is the word, such as `size` or `rows`, that the entry's value belongs to."""
    value = entry.text if entry.number is None else entry.number
    if not (sizes := sizes_in(f"{measure} {value}")):
        raise refuse(refusals.SIZE_WITHOUT_NUMBER, entry.line)
    for meaning, number in sizes:
        draft.add_size(meaning, number, entry.quote)


def read_record(entries: Sequence[Entry], heading: Heading, draft: Draft) -> None:
    """Reads the entries of one jump, or of several side by side. The others are ignored."""
    ends = ends_among(entries)
    taken = {id(entry) for entry, _end in ends}
    unread = [each for each in entries if id(each) not in taken and _may_be_an_end(each)]
    if len(unread) > 1:  # As in `from2,to2`.
        raise refuse(refusals.UNKNOWN_WORD, unread[0].line, unread[0].name)
    for entry in entries:
        if id(entry) in taken or entry.is_empty:
            continue
        if label := label_in(entry):
            heading = Heading(label)
            if has_digit(entry.name):
                draft.ignore(entry.quote)
        elif entry.key.is_label and entry.items is None:
            draft.jumps += read_jumps(Quote(entry.line, entry.text), Heading(entry.key.label))
        elif _is_no_jump(entry):
            raise refuse(refusals.UNKNOWN_WORD, entry.line, entry.text)
        else:
            draft.ignore(entry.quote, may_be_size=entry.key.meaning in MEASURES)
    for pair in _in_pairs(ends):
        labels = [entry.key.label for entry, _end in pair if entry.key.label]
        if len({label.kind for label in labels}) > 1:
            raise refuse(refusals.UNCLEAR, pair[0][0].line)
        squares = [entry.square(end) for entry, end in pair]
        own = Heading(labels[0]) if labels else heading
        draft.jumps.append(one_jump(squares, own, pair[0][0].line))


def ends_among(entries: Sequence[Entry]) -> list[tuple[Entry, Meaning]]:
    """In `square,snake,ladder` the square is where a jump starts, and its kind where it ends."""
    named = [(entry, entry.key.meaning) for entry in entries if entry.key.meaning in ENDS]
    squares = [entry for entry in entries if entry.key.meaning is Meaning.SQUARE]
    if len({end for _entry, end in named}) > 1 or not (named or squares):
        return named
    has_start = any(end is not Meaning.TO for _entry, end in named)
    starts = [] if has_start else [(entry, Meaning.FROM) for entry in squares]
    kinds = [entry for entry in entries if entry.key.is_label and entry.number is not None]
    return [*starts, *named, *((entry, Meaning.TO) for entry in kinds)]


def _in_pairs(ends: list[tuple[Entry, Meaning]]) -> list[list[tuple[Entry, Meaning]]]:
    """The filled ends of each jump. `Snake head,Snake tail,Ladder foot,Ladder top` has two."""
    if sum(end in STARTS for _entry, end in ends) == 1 or len(ends) <= 2:
        groups = [ends]
    else:
        by_kind = sorted(ends, key=lambda end: str(end[0].key.label))
        groups = [by_kind[place : place + 2] for place in range(0, len(by_kind), 2)]
    filled = ([(entry, end) for entry, end in group if not entry.is_empty] for group in groups)
    return [group for group in filled if group]


def label_in(entry: Entry) -> Label | None:
    """The kind that a value names, under whatever key."""
    value = key_of(entry.text) if entry.items is None else Key(Meaning.UNKNOWN)
    if not (value.is_label and value.label):
        return None
    if entry.key.meaning is Meaning.TYPE:
        return value.label
    if entry.key.meaning in (Meaning.NAME, Meaning.NOTE):  # A ladder may be called Cobra.
        return value.label if value.label.step else None
    is_letter = len(entry.text) == 1 and entry.text.isascii()  # `L` may be a grade.
    return None if is_letter or not value.label.kind else value.label


def _may_be_an_end(entry: Entry) -> bool:
    if entry.number is None or entry.key.meaning is not Meaning.UNKNOWN:
        return False
    words = words_in(re.sub(r"\d", " ", entry.name))
    return any(word.type in ENDS or word.type in LABELS for word in words)


def _is_no_jump(entry: Entry) -> bool:
    """Whether a value gives an unknown kind, says that its row holds sums, or hides a jump."""
    if entry.key.meaning is Meaning.TYPE or (not entry.name and holds_pair(entry.text)):
        return True
    meanings = [word.type for word in words_in(entry.text)]
    return Meaning.TOTAL in meanings and len(meanings) <= 2
