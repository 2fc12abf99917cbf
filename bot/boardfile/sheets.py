"""Cuts CSV, TSV or a Markdown table into cells. It knows nothing of what the cells say."""

import csv
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from bot.boardfile.refusals import OPEN_QUOTE, refuse

DELIMITERS = ",;\t|"
_MARKDOWN_RULE = re.compile(r"[-:| ]+")
_EXCEL_HINT = re.compile(r"sep=.")


@dataclass(frozen=True)
class Row:
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Sheet:
    above: list[str]  # The file's lines before the header, such as a title.
    header: Row
    rows: list[Row]  # None is blank. One may have fewer or more cells than the header.


def find_sheet(text: str, is_header: Callable[[list[str]], bool]) -> Sheet | None:
    """The table below the first line whose cells `is_header` accepts, if there is such a line."""
    lines = text.split("\n")
    for index, line in enumerate(lines):
        for delimiter in sorted(DELIMITERS, key=line.count, reverse=True):
            if delimiter in line and is_header(cells_of(line, delimiter)):
                header, *rows = _rows(lines, index, delimiter)
                above = ["" if _EXCEL_HINT.fullmatch(each) else each for each in lines[:index]]
                return Sheet(above, header, rows)
    return None


def cells_of(line: str, delimiter: str) -> list[str]:
    if delimiter == "|":  # Markdown has no quoting, and may put a bar at each edge.
        cells = re.split(r"(?<!\\)\|", line.strip().removeprefix("|"))
        return [cell.strip().replace("\\|", "|") for cell in cells]
    try:
        cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
    except csv.Error:  # A cell is longer than the csv module allows.
        return []
    return [cell.strip() for cell in cells]


def _rows(lines: list[str], first: int, delimiter: str) -> Iterator[Row]:
    cut = _markdown_rows(lines, first) if delimiter == "|" else _csv_rows(lines, first, delimiter)
    return (row for row in cut if any(row.cells))


def _markdown_rows(lines: list[str], first: int) -> Iterator[Row]:
    for line, text in enumerate(lines[first:], first + 1):
        if not _MARKDOWN_RULE.fullmatch(text):
            yield Row(line, cells_of(text, "|"))


def _csv_rows(lines: list[str], first: int, delimiter: str) -> Iterator[Row]:
    """A quoted cell may span lines. A row's line is the one on which it starts."""
    rest = [f"{text}\n" for text in lines[first:]]
    reader = csv.reader(rest, delimiter=delimiter, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            spanned = rest[start : reader.line_num]
            if len(spanned) > 1 and "".join(spanned).count('"') % 2:
                raise refuse(OPEN_QUOTE, first + start + 1)
            yield Row(first + start + 1, [cell.strip() for cell in cells])
            start = reader.line_num
    except csv.Error:
        raise refuse(OPEN_QUOTE, first + start + 1) from None
