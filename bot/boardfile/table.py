"""Reads a table that has a row for each jump, or a row for each square."""

from itertools import zip_longest

from bot.boardfile import refusals
from bot.boardfile.draft import Draft, Quote
from bot.boardfile.jumps import Heading
from bot.boardfile.records import (
    Entry,
    ends_among,
    key_of,
    label_in,
    read_record,
    read_size,
    whole_number,
)
from bot.boardfile.refusals import refuse
from bot.boardfile.sheets import Row, Sheet
from bot.boardfile.text import read_text, split_comment
from bot.boardfile.tokens import has_digit
from bot.boardfile.words import ENDS, MEASURES, STARTS, Meaning
from engine.board import MIN_SIZE

_MAX_COLUMNS = 50
_SQUARES = {*ENDS, Meaning.SQUARE}


def is_header(cells: list[str]) -> bool:
    """Whether two cells name squares or kinds. `snakes (tail, head)` is a heading instead."""
    names = [cell for cell in cells[:_MAX_COLUMNS] if cell]
    if any(whole_number(name) is not None or name.count("(") != name.count(")") for name in names):
        return False
    meanings = [key_of(name).meaning for name in names]
    squares = sum(meaning in _SQUARES for meaning in meanings)
    kinds = sum(meaning in (Meaning.JUMPS, Meaning.TYPE) for meaning in meanings)
    return squares + kinds > 1 and (squares > 0 or kinds == len(names))


def read_table(sheet: Sheet, draft: Draft) -> None:
    heading = read_text(sheet.above, draft)
    if draft.jumps:
        raise refuse(refusals.MIXED, sheet.header.line)
    for name in filter(has_digit, sheet.header.cells):
        draft.ignore(Quote(sheet.header.line, name))
    rows = []
    for row in sheet.rows:
        content, comment = split_comment(" ".join(row.cells))
        if row.cells[0].startswith(("# ", "//")) and comment and not content:
            draft.remark(Quote(row.line, comment))
        elif not _read_size_row(entries := _entries(sheet.header, row), draft):
            rows.append(entries)

    has_every_square = _has_every_square(rows)
    if has_every_square:
        draft.add_size(Meaning.SIZE, len(rows), Quote(sheet.rows[-1].line, str(len(rows))))
    for entries in rows:
        if has_every_square and _is_plain_square(entries):
            _ignore([entry for entry in entries if entry is not _start(entries)], draft)
        else:
            _read_jump_row(entries, heading, draft)


def _entries(header: Row, row: Row) -> list[Entry]:
    if any(row.cells[_MAX_COLUMNS:]):
        raise refuse(refusals.UNCLEAR, row.line)
    columns = zip_longest(header.cells[:_MAX_COLUMNS], row.cells[:_MAX_COLUMNS], fillvalue="")
    return [Entry(row.line, name, cell) for name, cell in columns if name or cell]


def _read_size_row(entries: list[Entry], draft: Draft) -> bool:
    """Reads a row such as `size,30,` and says whether it was one."""
    may_hold_word = [e for e in entries if e.key.meaning in (Meaning.TYPE, *_SQUARES)]
    word = next((e for e in may_hold_word if key_of(e.text).meaning in MEASURES), None)
    if word is None:
        return False
    numbers = [entry for entry in may_hold_word if has_digit(entry.text)]
    if len(numbers) != 1:
        raise refuse(refusals.UNCLEAR if numbers else refusals.SIZE_WITHOUT_NUMBER, word.line)
    read_size(word.text, numbers[0], draft)
    _ignore([entry for entry in entries if entry not in (word, numbers[0])], draft)
    return True


def _read_jump_row(entries: list[Entry], heading: Heading, draft: Draft) -> None:
    # A first column with no name may number the rows. Any other number needs a header.
    for entry in entries[1:]:
        if not entry.name and has_digit(entry.text):
            raise refuse(refusals.UNCLEAR, entry.line)
    before = len(draft.jumps)
    read_record(entries, heading, draft)
    if len(draft.jumps) == before and any(not entry.is_empty for entry in entries):
        text = " ".join(entry.text for entry in entries)
        raise refuse(refusals.NOT_UNDERSTOOD, entries[0].line, text)


def _start(entries: list[Entry]) -> Entry | None:
    return next((entry for entry, end in ends_among(entries) if end in STARTS), None)


def _has_every_square(rows: list[list[Entry]]) -> bool:
    squares = {start.number for entries in rows if (start := _start(entries))}
    return len(rows) >= MIN_SIZE and squares == set(range(1, len(rows) + 1))


def _is_plain_square(entries: list[Entry]) -> bool:
    """Whether a square's row gives neither a destination nor a kind."""
    start = _start(entries)
    for entry in entries:
        stays = start and entry.key.meaning is Meaning.TO and entry.number == start.number
        if entry is start or entry.is_empty or stays:
            continue
        is_destination = entry.key.meaning in ENDS or entry.key.is_label
        is_stray = not entry.name and has_digit(entry.text)
        is_kind = label_in(entry) is not None
        if is_destination or is_stray or is_kind:
            return False
    return True


def _ignore(entries: list[Entry], draft: Draft) -> None:
    for entry in entries:
        if not entry.is_empty:
            draft.ignore(entry.quote)
