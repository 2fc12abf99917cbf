"""Reads a plain list of tasks. A table whose header is not known is refused, never misread."""

import re
from collections.abc import Iterator
from dataclasses import replace

from bot.boardfile.records import Entry, whole_number
from bot.boardfile.refusals import NO_TASK_HEADER, refuse
from bot.boardfile.sheets import DELIMITERS, cells_of
from bot.boardfile.task_words import Column, column_of

# A spreadsheet quotes a cell that has a comma, a quotation mark or a line break.
_QUOTED_CELL = r'[,;\t]*"(?P<cell>(?:[^"]|"")*+)"[,;\t ]*'
_BULLET = r"[-*+–—] +(?:\[[ xX]?\] +)?|[•◦▪●·☐]\s*"
# `1. Read`, `1)Read` and `1 - Read` are numbered. `1.5 km` and `5 - 10 laps` are not.
_NUMBERING = r"(?P<number>\d{1,3})(?:[.):][ \t]+|(?:[.)]| [-–] )(?=[^\W\d]))"
_MARK = re.compile(f"{_BULLET}|{_NUMBERING}")
_ITEM = rf"(?:{_MARK.pattern}).*(?:\n +\S.*)*"  # An item goes on in the indented lines below it.
_CELL_OR_LINE = re.compile(rf"^(?:{_QUOTED_CELL}|(?P<item>{_ITEM})|.+)$", re.MULTILINE)
_HEADING = re.compile(r"#+ .*|[-=_*]{3,}|sep=.")
_NO_WORDS = re.compile(r"[\d\s,;:>→=.{}\[\]-]+|.*\d ?(->|→) ?\d+|[{\[]\s*[\"{\[].*", re.DOTALL)


def read_list(text: str) -> tuple[list[Entry], list[str]]:
    """The tasks, without their bullets or numbers, and what was ignored."""
    lines = list(_lines(text))
    listed = [line for line in lines if not _HEADING.fullmatch(line.text)]
    listed = listed[_title_length(listed, text.split("\n")) :]
    marked = [line for line in listed if _MARK.match(line.text)]
    # Where most lines have a bullet or a number, the others are headings and remarks.
    if len(marked) * 2 > len(listed):
        _require_counting(marked)
        listed = marked
    else:
        _require_no_table(listed)
    kept = {line.line for line in listed}
    ignored = [
        line.text
        for line in lines
        if line.line not in kept and column_of(line.text) is not Column.TASK
    ]
    return [_unmarked(line) for line in listed] if listed is marked else listed, ignored


def _lines(text: str) -> Iterator[Entry]:
    line, position = 1, 0
    for match in _CELL_OR_LINE.finditer(text):
        line += text.count("\n", position, match.start())
        position = match.start()
        is_quoted = match["cell"] is not None
        content = match["cell"].replace('""', '"') if is_quoted else match[0].strip(",;\t ")
        if match["item"]:
            content = "\n".join(map(str.strip, content.split("\n")))
        if content := content.strip():
            yield Entry(line, match[0] if is_quoted else "", content)


def _title_length(lines: list[Entry], written: list[str]) -> int:
    """How many lines come before the tasks: up to a `task` header, or a title that stands apart."""
    for index, line in enumerate(lines[:5]):
        if column_of(line.text) is Column.TASK:
            return index + 1
    if len(lines) < 3 or _MARK.match(lines[0].text):
        return 0
    # The line above each of the next two tasks.
    gaps = [not written[line.line - 2].strip(",;\t ") for line in lines[1:3]]
    return int(gaps == [True, False] or lines[0].text.endswith(":"))


def _unmarked(line: Entry) -> Entry:
    return replace(line, text=_MARK.sub("", line.text, count=1))


def _require_counting(lines: list[Entry]) -> None:
    """Numbers that skip, as 3, 7 and 12 do, or that have columns after them, are squares."""
    last = 0
    for line in lines:
        if (mark := _MARK.match(line.text)) and mark["number"]:
            if (number := int(mark["number"])) > last + 1 or "\t" in line.text[mark.end() :]:
                raise refuse(NO_TASK_HEADER, line.line, line.text)
            last = number


def _require_no_table(lines: list[Entry]) -> None:
    bare = [
        line for line in lines if not line.name
    ]  # A quoted cell is one task, whatever it holds.
    for line in bare:
        if _NO_WORDS.fullmatch(line.text):
            raise refuse(NO_TASK_HEADER, line.line, line.text)
    for delimiter in DELIMITERS:
        cut = [(line, cells_of(line.text, delimiter)) for line in bare]
        rows = [(line, cells) for line, cells in cut if len(cells) > 1]
        suspects = [line for line, cells in rows if _is_row(line.text, cells, delimiter)]
        is_regular = len(rows) == len(lines) > 2 and len({len(cells) for _, cells in rows}) == 1
        has_header = rows and {Column.SQUARE, Column.TASK} & set(map(column_of, rows[0][1]))
        if is_regular or has_header or len(suspects) * 3 > len(lines):
            first = rows[0][0]
            raise refuse(NO_TASK_HEADER, first.line, first.text)


def _is_row(text: str, cells: list[str], delimiter: str) -> bool:
    """Prose has no tabs or bars, and has a space after each comma except within a number."""
    prose = re.sub(r"(?<=\D)[,;] |(?<=\s)(\d+),(?=\d)", " ", text)
    return delimiter in prose or any(whole_number(cell) is not None for cell in cells)
