"""Reads a table: a header that names its columns, and rows of CSV, TSV or Markdown below it."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

from bot.boardfile.facts import Fact, Heading
from bot.boardfile.records import Field, key_of, read_jump, read_size
from bot.boardfile.refusals import OPEN_QUOTE, SIZE_WITHOUT_NUMBER, UNCLEAR, UNKNOWN_WORD, refuse
from bot.boardfile.tokens import has_digit, words_in
from bot.boardfile.words import MEASURES, Meaning

_DELIMITERS = ",;\t|"
_MAX_COLUMNS = 50


@dataclass(frozen=True)
class Table:
    delimiter: str
    columns: list[str]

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
        names = [*self.columns, *[""] * (len(cells) - len(self.columns))]
        fields = [Field(line, name, cell) for name, cell in zip(names, cells, strict=False)]
        if size := _size_in(fields):
            word, number = size
            yield from read_size(Field(line, word.text, number.text))
            fields = [field for field in fields if field is not word and field is not number]
        # A first column without a name may number the rows, or give their kind.
        # Any other number needs a header.
        if any(not field.name and has_digit(field.text) for field in fields[1:]):
            raise refuse(UNCLEAR, line)
        if not names[0] and _is_unknown_word(cells[0]):
            raise refuse(UNKNOWN_WORD, line, cells[0])
        missing = [Field(line, name, "") for name in names[len(cells) :]]
        yield from read_jump([*fields, *missing], None)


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


def _is_unknown_word(name: str) -> bool:
    return bool(words_in(name)) and key_of(name).meaning is Meaning.UNKNOWN


def _cells(text: str, delimiter: str) -> list[str]:
    row = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
    return [cell.strip() for cell in row]
