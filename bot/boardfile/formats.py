"""Hands each part of a file to the reader of its format. One file may mix all three."""

import re
import unicodedata
from collections import deque
from collections.abc import Iterator
from contextlib import suppress

from bot.boardfile.comments import QUOTED, read_comment, split_comments
from bot.boardfile.data import read_data
from bot.boardfile.facts import Fact, Heading, Squares
from bot.boardfile.records import Field
from bot.boardfile.refusals import (
    BLANK_KIND,
    BROKEN_DATA,
    NOT_TEXT,
    SOURCE_CODE,
    TOO_DEEP,
    UNMATCHED,
    XML,
    refuse,
)
from bot.boardfile.table import Table, lacks_kind
from bot.boardfile.text import MAX_DEPTH, read_line
from bot.boardfile.words import Meaning
from bot.boardfile.yaml_fields import NotData, parse_literal, parse_yaml
from engine.problems import BoardError, Problem

MAX_LINES = 5000

_CONTROL_CHARACTER = re.compile("[\0-\x08\x0e-\x19\x1b\x1f]")
_INVISIBLE = re.compile("[\x1a\ufeff\u200b-\u200f\u2060]")
_QUOTED = re.compile(QUOTED, re.VERBOSE)
_PARTNERS = {"(": ")", "[": "]", "{": "}"}
_SOURCE_CODE = re.compile(
    r"""
      ^<\?php
    | \w\.\w+\(                 # A method call: snakes.put(16, 6)
    | [\]}]\ ?\w*\ ?=(?!>)      # After an index or a type: board[16] = 6, int[] snakes =
    | \w>\ ?\w*\ ?=(?!>)        # After a generic type: Map<int, int> snakes =
    | =\ ?(new\ )?[A-Za-z]+[(\[<]  # A constructor: = mapOf(16 to 6)
    | \d:\ ?\.?[a-z]+\(\d        # A call as a value: 16: snake(6)
    """,
    re.VERBOSE,
)
_LITERAL = re.compile(
    r"""
      (?P<name> [^=:\[{(]* ) [=:] \s* (?=[\[{])     # snakes: [   or   snakes = {
    | (?P<tuples> [^=:\[{(]* ) = \s* (?=\()         # snakes = (
    | \s* (?=[\[{])                                 # A bracket alone
    """,
    re.VERBOSE,
)
_SETTING = re.compile(r"(?P<name>[^\d:=]+)[:=] *(?P<value>\d+)[;, ]*")
_YAML_KEY = re.compile(r"[^:]+:\s*([>|][-+]?)?\s*")
_YAML_ITEM = re.compile(r"\s*- +([-\[{]|[^:]+:)")
_YAML_GOES_ON = re.compile(r"\s|- |$")


def facts_in(text: str) -> Iterator[Fact]:
    lines, all_comments = split_comments(_tidied(text))
    comments, reader, index = deque(all_comments), _Reader(lines), 0
    while index < len(lines):
        facts, after = reader.read_from(index)
        yield from facts
        while comments and comments[0].line <= after:
            comment = comments.popleft()
            # Blank lines after data belong to none, so a comment there may head what follows.
            yield from read_comment(comment, may_head=after == index + 1)
        index = after


def _tidied(text: str) -> str:
    if _CONTROL_CHARACTER.search(text):
        raise refuse(NOT_TEXT)
    if re.match(r"\s*<(?!\?php)[?\w]", text):
        raise refuse(XML)
    text = text.replace(":crocodile:", "🐊")  # As Discord copies it. The emoji may head several.
    lines = unicodedata.normalize("NFKC", _INVISIBLE.sub("", text)).splitlines()
    if sum(bool(line.strip(" ,;\t")) for line in lines) > MAX_LINES:
        problem = Problem("A board file can have at most {most} lines.", most=MAX_LINES)
        raise BoardError([problem])
    return "\n".join(lines)


class _Reader:
    def __init__(self, lines: list[str]) -> None:
        self._lines = lines
        self._table: Table | None = None
        self._has_data = False
        self._row_above = ""  # The last line of text, which may be a row of a table with no header.
        self._no_yaml_before = 0  # Lines that failed as YAML are not tried again.

    def read_from(self, index: int) -> tuple[list[Fact], int]:
        """The facts of the part that starts at this index, and the index of the next part."""
        text, line = self._lines[index], index + 1
        if not text.strip(" ,;\t"):
            return [], index + 1
        if table := Table.headed_by(text):
            above = Table.headed_by(self._lines[index - 1]) if index else None
            below = (self._lines[place] for place in range(index + 1, len(self._lines)))
            self._table = (table.below(above) if above else table).with_kind_columns(below)
            return list(table.read_header(text, line)), index + 1
        if found := self._literal_at(index) or self._yaml_at(index):
            field, after = found
            self._has_data = True
            return list(read_data(field)), after
        if self._table and self._table.has_row(text):
            cells, taken = self._table.cut_row(self._lines, index)
            return list(self._table.read_row(cells, line)), index + taken
        _refuse_source_code(text, line)
        if self._has_data and (setting := _setting_in(text, line)):
            return list(read_data(setting)), index + 1
        return self._read_text(index), index + 1

    def _read_text(self, index: int) -> list[Fact]:
        text, line = self._lines[index], index + 1
        facts = read_line(text, line)
        is_kindless = any(isinstance(fact, Squares) and not fact.label for fact in facts)
        if is_kindless and lacks_kind(text, self._row_above):
            raise refuse(BLANK_KIND, line)
        # A heading, as in `Snakes,27,5`, also gives the kind of the rows below.
        self._row_above = "" if any(isinstance(fact, Heading) for fact in facts) else text
        return facts

    def _literal_at(self, index: int) -> tuple[Field, int] | None:
        if not (start := _LITERAL.match(self._lines[index])):
            return None
        after = self._end_of_brackets(index)
        source = "\n".join(self._lines[index:after])[start.end() :]
        if not any(map(str.isdigit, source)) and not start[0].strip():
            return None  # A heading, such as [snakes].
        try:
            name = (start["name"] or start["tuples"] or "").strip()
            return parse_literal(name, source, index + 1), after
        except NotData as error:
            if after == index + 1 and '":' not in source:
                return None  # It may be text, as `snakes: [16, 6], [47, 26]` is.
            raise refuse(BROKEN_DATA, error.line) from None

    def _end_of_brackets(self, first: int) -> int:
        opened: list[tuple[int, str]] = []
        for index in range(first, len(self._lines)):
            line = index + 1
            _refuse_source_code(self._lines[index], line)
            for sign in _QUOTED.sub("", self._lines[index]):
                if sign in _PARTNERS:
                    opened.append((line, sign))
                elif sign in ")]}" and not (opened and _PARTNERS[opened.pop()[1]] == sign):
                    raise refuse(UNMATCHED, line, sign)
                if len(opened) > MAX_DEPTH:
                    raise refuse(TOO_DEEP, line)
            if not opened:
                return index + 1
        raise refuse(UNMATCHED, *opened[-1])

    def _yaml_at(self, index: int) -> tuple[Field, int] | None:
        """A key or an item, with the lines that are indented or listed below it."""
        text = self._lines[index]
        if index < self._no_yaml_before or not (
            _YAML_KEY.fullmatch(text) or _YAML_ITEM.match(text)
        ):
            return None
        after = below = index + 1
        while below < len(self._lines) and _YAML_GOES_ON.match(self._lines[below]):
            below += 1
            if self._lines[below - 1].strip():
                after = below
        self._no_yaml_before = after
        with suppress(NotData):
            field = parse_yaml("\n".join(self._lines[index:after]), index + 1)
            if not _is_text(field):
                return field, after
        return None


def _is_text(field: Field) -> bool:
    """A heading above bullets is valid YAML too, but the text reader knows more ways to say it."""
    if not field.items:
        return True
    if not field.is_map:
        return all(item.items is None or _is_one_key_and_value(item) for item in field.items)
    first = field.items[0]
    if first.key.meaning in (Meaning.SETTING, Meaning.NOTE, Meaning.NAME):
        return False
    return first.is_empty or (first.items is not None and not first.is_map and _is_text(first))


def _is_one_key_and_value(field: Field) -> bool:
    return field.is_map and [entry.items for entry in field.items or ()] == [None]


def _setting_in(text: str, line: int) -> Field | None:
    """Below data, `fps: 60` is one more key. Below jumps in text, it could be a jump gone wrong."""
    if not (match := _SETTING.fullmatch(text)):
        return None
    field = Field(line, match["name"].strip(), match["value"])
    return field if field.key.meaning is Meaning.UNKNOWN else None


def _refuse_source_code(text: str, line: int) -> None:
    if _SOURCE_CODE.search(_QUOTED.sub('""', text)):
        raise refuse(SOURCE_CODE, line)
