"""Reads a table: a header that names its columns, and rows of CSV, TSV or Markdown below it."""

import csv
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise, takewhile, zip_longest

from bot.boardfile.facts import Fact, Heading, Squares
from bot.boardfile.records import Field, key_of, label_in, read_jump, read_size
from bot.boardfile.refusals import (
    BLANK_KIND,
    OPEN_QUOTE,
    SIZE_WITHOUT_NUMBER,
    UNCLEAR,
    UNKNOWN_WORD,
    refuse,
)
from bot.boardfile.tokens import has_digit, words_in
from bot.boardfile.words import MEASURES, Meaning

_DELIMITERS = ",;\t|"
_MAX_COLUMNS = 50


@dataclass(frozen=True)
class Table:
    delimiter: str
    columns: list[str]
    kind_places: frozenset[int] = frozenset()  # The columns in which some row gives its kind.

    @classmethod
    def headed_by(cls, text: str) -> "Table | None":
        """The table that this line is the header of, if it is one."""
        delimiter = max(_DELIMITERS, key=text.count)
        if delimiter not in text:
            return None
        columns = _cells(text, delimiter)[:_MAX_COLUMNS]
        # The comma in `snakes (tail, head)` parts no columns.
        if any(name.count("(") != name.count(")") for name in columns):
            return None
        keys = [key_of(name) for name in columns if name]
        # `Snake,16,6` is a row, but a column of no meaning may be called `Price 2024`.
        if any(has_digit(name) and not _is_unknown_word(name) for name in columns):
            return None
        ends = [key for key in keys if key.end or key.meaning is Meaning.SQUARE]
        kinds = [key for key in keys if key.is_label or key.meaning is Meaning.TYPE]
        names_jumps = len(ends) + len(kinds) > 1 and (ends or len(kinds) == len(keys))
        return cls(delimiter, columns) if names_jumps else None

    def below(self, above: "Table") -> "Table":
        """A sheet may name the kinds in one row, and their ends in the next."""
        if "" not in above.columns or not all(key_of(n).is_label for n in above.columns if n):
            return self
        kind, columns = "", []
        for upper, name in zip_longest(above.columns, self.columns, fillvalue=""):
            kind = upper or kind
            is_square = key_of(name).end or key_of(name).meaning is Meaning.SQUARE
            columns.append(f"{kind} {name}" if is_square else name)
        return Table(self.delimiter, columns)

    def with_kind_columns(self, lines_below: Iterable[str]) -> "Table":
        """A column that gives some row's kind gives every row's, whatever its header is."""
        lines = takewhile(lambda text: not self.headed_by(text), lines_below)
        columns, kind_places = list(self.columns), set[int]()
        for row in filter(self.has_row, lines):
            cells = _cells(row, self.delimiter)[:_MAX_COLUMNS]
            for place, field in enumerate(self._fields(cells, 0)):
                is_unknown = place < len(columns) and field.key.meaning is Meaning.UNKNOWN
                if is_unknown and _is_kind(field.text):
                    columns[place] = Meaning.TYPE
                if field.key.meaning is not Meaning.NOTE and label_in(field):
                    kind_places.add(place)
        return Table(self.delimiter, columns, frozenset(kind_places))

    def read_header(self, text: str, line: int) -> Iterator[Fact]:
        """A line below that is not written as a row still has its ends in the header's order."""
        ends = tuple(end for name in self.columns if (end := key_of(name).end))
        if len(ends) == 2:
            yield Heading(line, text, None, ends)

    def has_row(self, text: str) -> bool:
        """Other lines, such as a heading or a closing remark, are plain text."""
        cells = _cells(text, self.delimiter)
        filled = [cell for cell in cells if cell]
        starts_with_kind = len(filled) > 1 and key_of(filled[0]).is_label
        return len(cells) > 1 and (has_digit(text) or starts_with_kind)

    def cut_row(self, lines: list[str], first: int) -> tuple[list[str], int]:
        """The cells of the row at index `first`, and how many lines their quotes make it take."""
        rest = (f"{lines[index].strip(' ')}\n" for index in range(first, len(lines)))
        reader = csv.reader(rest, delimiter=self.delimiter, skipinitialspace=True)
        cells = [cell.strip() for cell in next(reader)]
        if "".join(lines[first : first + reader.line_num]).count('"') % 2 and reader.line_num > 1:
            raise refuse(OPEN_QUOTE, first + 1)
        return cells, reader.line_num

    def read_row(self, cells: list[str], line: int) -> Iterator[Fact]:
        fields = self._with_spans_joined(self._fields(cells, line))
        if size := _size_in(fields):
            word, number = size
            yield from read_size(Field(line, word.text, number.text))
            fields = [field for field in fields if field is not word and field is not number]
        # A first column without a name may number the rows, or give their kind.
        # Any other number needs a header.
        if any(not field.name and has_digit(field.text) for field in fields[1:]):
            raise refuse(UNCLEAR, line)
        if not self.columns[0] and _is_unknown_word(cells[0]):
            raise refuse(UNKNOWN_WORD, line, cells[0])
        # A blank may be the rest of a merged cell, or stand beside sums. Direction tells neither.
        has_blank_kind = any(place >= len(cells) or not cells[place] for place in self.kind_places)
        for fact in read_jump(fields, None):
            if has_blank_kind and isinstance(fact, Squares) and not fact.label:
                raise refuse(BLANK_KIND, line)
            yield fact

    def _fields(self, cells: list[str], line: int) -> list[Field]:
        return [Field(line, *each) for each in zip_longest(self.columns, cells, fillvalue="")]

    def _with_spans_joined(self, fields: list[Field]) -> list[Field]:
        """In `Snakes,,Ladders,` each kind is a cell that was merged over two columns."""
        if not all(key_of(name).is_label for name in self.columns if name):
            return fields
        joined = list(fields)
        for place, (left, right) in enumerate(pairwise(fields)):
            if left.name and not right.name and None not in (left.number, right.number):
                joined[place] = replace(left, text=f"{left.number}, {right.number}")
                joined[place + 1] = replace(right, text="")
        return joined


def lacks_kind(text: str, above: str) -> bool:
    """Whether a row without a header has a blank where the row above has its own kind."""
    delimiter = max(_DELIMITERS, key=above.count)
    if delimiter not in text or not (has_digit(text) and has_digit(above)):
        return False
    columns = zip(_cells(above, delimiter), _cells(text, delimiter), strict=False)
    return any(not cell and _is_kind(upper) for upper, cell in columns)


def _size_in(row: list[Field]) -> tuple[Field, Field] | None:
    """The word and the number of `size,30`, whichever columns they are in."""
    for place, word in enumerate(row):
        if word.key.meaning is Meaning.NOTE or has_digit(word.text):
            continue
        if key_of(word.text).meaning in MEASURES:
            # To the right of the table, the size may share its row with a jump.
            others = row[place + 1 :] if place and not word.name else row
            numbers = [field for field in others if has_digit(field.text)]
            numbers = [field for field in numbers if field.key.end] or numbers
            if len(numbers) != 1:
                raise refuse(UNCLEAR if numbers else SIZE_WITHOUT_NUMBER, word.line)
            return word, numbers[0]
    return None


def _is_kind(cell: str) -> bool:
    is_letter = len(cell) == 1 and cell.isascii()  # `L` may be a grade.
    return not is_letter and not has_digit(cell) and key_of(cell).is_label


def _is_unknown_word(name: str) -> bool:
    return bool(words_in(name)) and key_of(name).meaning is Meaning.UNKNOWN


def _cells(text: str, delimiter: str) -> list[str]:
    row = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in row]
