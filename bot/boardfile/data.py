"""Reads nested data: lists, and maps whose keys say what their values are."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from bot.boardfile.facts import Count, End, Fact, Form, Ignored, Label, Part, Square, Squares
from bot.boardfile.records import Field, key_of, names_ends, read_jump, read_size, read_value
from bot.boardfile.refusals import GRID, NO_SQUARE, TWO_BOARDS, UNCLEAR, UNKNOWN_WORD, refuse
from bot.boardfile.title import possible_sizes
from bot.boardfile.tokens import has_digit, holds_pair, numbers_in, words_in
from bot.boardfile.words import MEASURES, Meaning, can_mean, resembles_short_kind

_NO_PART_OF_A_BOARD = (Meaning.NAME, Meaning.NOTE, Meaning.SETTING, Meaning.TYPE)


def read_data(field: Field, label: Label | None = None) -> Iterator[Fact]:
    """`label` is the kind that the keys around this field have given."""
    key = field.key
    if not field.name:
        yield from _read_contents(field, label)
    elif field.is_keyed_by_square:
        yield from _read_from_square(field, label)
    elif key.is_label:
        yield from _read_labelled(field, label)
    elif key.meaning is Meaning.COUNT and field.number is not None and (of := key.label or label):
        yield Count(field.line, str(field), of.kind, field.number)
    elif key.meaning in MEASURES and not field.is_map and not label:
        yield from _read_measure(field)
    elif _is_group(field):
        yield from _read_contents(field, label)
    elif key.meaning is Meaning.BOARD and has_digit(field.text):
        yield from read_size(replace(field, name=Meaning.SIZE))
    else:
        yield from _read_other(field, label)


def _read_labelled(field: Field, outer: Label | None) -> Iterator[Fact]:
    label = field.key.label
    assert label
    if has_digit(field.name) and (field.items is None or holds_pair(field.name)):
        yield from read_value(Field(field.line, "", str(field)), outer)  # snake 16: 6
        return
    if field.items and label.kind and label.is_plural:
        yield Part(field.line, label.kind)
    yield from _read_contents(field, label if label.kind else outer or label)


def _read_contents(field: Field, label: Label | None) -> Iterator[Fact]:
    if field.items is None:
        yield from () if field.is_empty else read_value(field, label)
    elif field.is_map:
        yield from _read_map(field.items, label)
    else:
        yield from _read_list(field, field.items, label)


def _read_map(fields: Sequence[Field], label: Label | None) -> Iterator[Fact]:
    lists = [field for field in fields if _holds_jumps(field)]
    others = [field for field in fields if not _holds_jumps(field)]
    if not names_ends(others):
        has_squares = any(field.is_keyed_by_square for field in fields)
        for field in fields:
            if (
                has_squares
                and field.key.meaning is Meaning.UNKNOWN
                and not field.is_keyed_by_square
            ):
                yield from _read_other(field, Label(None, is_plural=True))
            else:
                yield from read_data(field, label)
    elif lists and not label and _is_span(others):
        for field in fields:
            yield from read_data(field) if not field.key.end else [_ignored(field)]
    else:
        yield from read_jump(others, label)
        for field in lists:
            yield from read_data(field, label)


def _is_span(fields: list[Field]) -> bool:
    """Beside lists of jumps, `start: 1` and `end: 64` are the board's own first and last square."""
    starts = [field.number for field in fields if field.key.end is End.START]
    types = [key_of(field.text).label for field in fields if field.key.meaning is Meaning.TYPE]
    is_called_a_jump = any(label and not label.is_plural for label in types)
    return starts in ([0], [1]) and not is_called_a_jump


def _read_list(field: Field, items: Sequence[Field], label: Label | None) -> Iterator[Fact]:
    # In `crocodiles: [14, 20]` each number stands alone. In any other list, numbers are one jump.
    is_of_squares = field.name and label and label.is_plural and label.step
    if any(item.number is not None for item in items) and not is_of_squares:
        yield Squares(field.line, field.text, tuple(map(_square, items)), Form.JUMP, label)
        return
    boards = [item for item in items if _is_list_of_lists(item)]
    if len(boards) > 1:
        raise refuse(TWO_BOARDS, boards[1].line)
    if any(
        item.items is None and key_of(item.text).end and not has_digit(item.text) for item in items
    ):
        raise refuse(UNCLEAR, field.line)  # A header, such as ["to", "from"].
    for item in items:
        yield from read_data(item, label)


def _square(field: Field) -> Square:
    if field.number is None:
        raise refuse(NO_SQUARE, field.line, field.text)
    return Square(field.number)


def _is_list_of_lists(field: Field) -> bool:
    return not field.is_map and any(item.items for item in field.items or ())


def _read_from_square(field: Field, label: Label | None) -> Iterator[Fact]:
    """A key that is a square starts a jump: `16: 6`, `16: [6]` or `16: {to: 6}`."""
    start = Field(field.line, End.FROM, field.name)
    if field.is_map and field.items:
        yield from read_jump([start, *field.items], label)
    elif not has_digit(field.text) and key_of(field.text).is_label:  # 14: crocodile
        yield from read_value(Field(field.line, "", f"{field.text} {field.name}"), label)
    else:
        ends = [field] if field.items is None else field.items
        squares = [start, *(end for end in ends if not end.is_empty)]
        if len(squares) > 2:
            raise refuse(UNCLEAR, field.line)
        yield Squares(field.line, str(field), tuple(map(_square, squares)), Form.JUMP, label)


def _read_measure(field: Field) -> list[Fact]:
    if field.items and len(field.items) > 2:
        raise refuse(GRID, field.line)
    return read_size(replace(field, text=field.text.strip("[]")))


def _read_other(field: Field, label: Label | None) -> Iterator[Fact]:
    """A key that is no part of a board is reported, unless it may be an unknown kind of jump."""
    if field.key.meaning in _NO_PART_OF_A_BOARD:
        if field.key.meaning is Meaning.NAME and not label:
            yield Part(field.line, "name")
        yield Ignored(field.line, str(field))
        return
    if _is_written_as_jumps(field) or holds_pair(field.name):
        raise refuse(UNCLEAR if field.key.end else UNKNOWN_WORD, field.line, field.name)
    is_mistyped_kind = any(map(resembles_short_kind, words_in(field.name)))
    if field.number is not None and (label or is_mistyped_kind):
        raise refuse(UNKNOWN_WORD, field.line, field.name)
    yield _ignored(field)


def _ignored(field: Field) -> Ignored:
    is_prose = field.items is None and field.number is None
    doubtful = possible_sizes(field.text) if is_prose else numbers_in(field.text)
    return Ignored(field.line, str(field), doubtful)


def _is_group(field: Field) -> bool:
    """Whether a key only gathers others, as `board` does, and as any key around `snakes` does."""
    if field.items is None:
        return False
    is_known = field.key.meaning in (Meaning.BOARD, Meaning.GROUP, *MEASURES)
    is_level = field.is_map and can_mean(field.name, Meaning.GROUP)
    return is_known or is_level or _has_labelled_lists(field)


def _has_labelled_lists(field: Field) -> bool:
    return any(
        (item.key.is_label and item.items is not None) or _has_labelled_lists(item)
        for item in field.items or ()
    )


def _holds_jumps(field: Field) -> bool:
    """As `16: 6`, `jumps: [[16, 6]]` and `snakes: []` do, and `ladder: {color: red}` does not."""
    if field.is_keyed_by_square:
        return True
    if field.items is None:
        return False
    if field.key.is_label and (label := field.key.label):
        return (label.is_plural and label.kind is not None) or _is_written_as_jumps(field)
    return _is_group(field) and any(map(_holds_jumps, field.items))


def _is_written_as_jumps(field: Field) -> bool:
    """Whether a value is a pair, a list of numbers, a map from numbers, or has named ends."""
    if field.items is None:
        return holds_pair(field.text)
    if not field.is_map:
        return any(item.number is not None or _is_written_as_jumps(item) for item in field.items)
    return names_ends(field.items) or any(
        item.is_keyed_by_square or _is_written_as_jumps(item) for item in field.items
    )
