"""Reads JSON or YAML: lists, and maps whose keys say what their values are."""

from collections.abc import Sequence

from bot.boardfile import refusals
from bot.boardfile.draft import Draft, Quote
from bot.boardfile.jumps import Heading, loose_jumps, one_jump, read_jumps, split_heading
from bot.boardfile.records import Entry, key_of, read_record, read_size, whole_number
from bot.boardfile.refusals import refuse
from bot.boardfile.tokens import has_digit, holds_pair
from bot.boardfile.trees import Tree
from bot.boardfile.words import ENDS, MEASURES, Meaning, can_mean

_NO_PART_OF_A_BOARD = (Meaning.NAME, Meaning.NOTE, Meaning.SETTING, Meaning.TYPE)


def read_data(tree: Tree, draft: Draft) -> None:
    for comment in tree.comments:
        draft.remark(comment)
    _read_value(tree.root, Heading(), draft)


def _read_value(entry: Entry, heading: Heading, draft: Draft) -> None:
    """`heading` is what the keys around this value have said."""
    if entry.items is None:
        if not entry.is_empty:
            draft.jumps += read_jumps(Quote(entry.line, entry.text), heading)
        return
    boards = [item for item in entry.items if _is_board(item)]
    if len(boards) > 1:
        raise refuse(refusals.TWO_BOARDS, boards[1].line)
    if entry.is_map and _is_record(entry.items):
        if any(map(_holds_jumps, entry.items)):  # `start` and `end` may be the board's own.
            raise refuse(refusals.UNCLEAR, entry.line)
        read_record(entry.items, heading, draft)
    elif entry.is_map:
        for item in entry.items:
            _read_keyed(item, heading, draft)
    elif any(item.number is not None for item in entry.items):
        _read_numbers(entry, entry.items, heading, draft)
    else:
        for item in entry.items:
            _read_value(item, heading, draft)


def _read_numbers(entry: Entry, items: Sequence[Entry], heading: Heading, draft: Draft) -> None:
    """In `crocodiles: [14, 20]` each number stands alone. An inner list is always one jump."""
    squares = [item.square() for item in items]
    if entry.name:
        draft.jumps += loose_jumps(squares, heading, entry.quote)
    else:
        draft.jumps.append(one_jump(squares, heading, entry.line))


def _read_keyed(entry: Entry, heading: Heading, draft: Draft) -> None:
    meaning = entry.key.meaning
    if whole_number(entry.name) is not None:
        _read_from_square(entry, heading, draft)
    elif (own := _heading_of(entry)).label:
        _read_value(entry, own if own.label.kind or not heading.label else heading, draft)
    elif meaning in MEASURES and not entry.is_map and not heading.label:
        if entry.items:
            raise refuse(refusals.GRID, entry.line)
        read_size(entry.name, entry, draft)
    elif _is_group(entry):
        if has_digit(entry.name):
            draft.ignore(Quote(entry.line, entry.name), may_be_size=True)
        _read_value(entry, heading, draft)
        if meaning is Meaning.SIZE and not draft.sizes:
            raise refuse(refusals.MAYBE_SIZE, entry.line, entry.quote.text)
    elif meaning in _NO_PART_OF_A_BOARD:
        draft.ignore(entry.quote, may_be_size=meaning in (Meaning.NAME, Meaning.NOTE))
    elif _may_be_jumps(entry) or (heading.label and has_digit(entry.quote.text)):
        raise refuse(refusals.UNKNOWN_WORD, entry.line, entry.name)
    else:
        draft.ignore(entry.quote, may_be_size=True)


def _read_from_square(entry: Entry, heading: Heading, draft: Draft) -> None:
    """A key that is a square starts a jump: `16: 6`, `16: {to: 6}` or `14: crocodile`."""
    start = Entry(entry.line, Meaning.FROM, entry.name)
    if entry.is_map and entry.items:
        read_record([start, *entry.items], heading, draft)
    elif key_of(entry.text).is_label:
        read_record([start, Entry(entry.line, Meaning.TYPE, entry.text)], heading, draft)
    else:
        ends = [end for end in entry.items or [entry] if not end.is_empty]
        squares = [each.square() for each in (start, *ends)]
        draft.jumps.append(one_jump(squares, heading, entry.line))


def _heading_of(entry: Entry) -> Heading:
    """What a key such as `snakes` or `snakes (tail, head)` says of its value."""
    heading, rest = split_heading(entry.name)
    if heading.label and not rest:
        return heading
    return Heading(entry.key.label if entry.key.is_label else None)


def _is_record(entries: Sequence[Entry]) -> bool:
    """Whether these are the entries of one jump. A `source: a book` alone makes none."""
    ends = [entry for entry in entries if entry.key.meaning in (*ENDS, Meaning.SQUARE)]
    return len(ends) > 1 or any(entry.number is not None for entry in ends)


def _holds_jumps(entry: Entry) -> bool:
    is_labelled = entry.key.is_label and entry.items is not None
    is_from_square = whole_number(entry.name) is not None
    return is_from_square or is_labelled or (_is_group(entry) and _may_be_jumps(entry))


def _has_labelled_lists(entry: Entry) -> bool:
    return any(
        (item.key.is_label and item.items is not None) or _has_labelled_lists(item)
        for item in entry.items or ()
    )


def _is_board(entry: Entry) -> bool:
    is_list_of_lists = not (entry.name or entry.is_map) and any(i.items for i in entry.items or ())
    return is_list_of_lists or (not entry.key.is_label and _has_labelled_lists(entry))


def _is_group(entry: Entry) -> bool:
    """Whether a key only gathers others, as `board` does, and as any key around `snakes` does."""
    is_known = entry.key.meaning in (Meaning.BOARD, *MEASURES)
    is_known = is_known or (entry.is_map and can_mean(entry.name, Meaning.GROUP))
    return entry.items is not None and (is_known or _has_labelled_lists(entry))


def _may_be_jumps(entry: Entry) -> bool:
    """Whether an entry has a digit in its key, or holds a pair, a list of numbers or named ends."""
    if has_digit(entry.name) and has_digit(entry.text):
        return True
    if entry.items is None:
        return holds_pair(entry.text) or (not entry.name and entry.number is not None)
    return _is_record(entry.items) or any(map(_may_be_jumps, entry.items))
