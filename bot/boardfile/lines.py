"""Reads rows in order: titles, the size, headings, column headers, counts, and rows of jumps."""

import re
from itertools import zip_longest

from bot.boardfile import jumps, tokens
from bot.boardfile.jumps import Found
from bot.boardfile.text import decode
from bot.boardfile.tokens import (
    COMMA,
    GROUP,
    KIND,
    NUMBER,
    ROLE,
    UNKNOWN,
    Row,
    Token,
    flat,
    refuse,
    shape,
)
from engine import Board, BoardError, Rules
from engine.problems import Problem
from engine.validation import shape_errors

# "size: 25", "25 squares", "5x5", and a row that holds nothing but a number and "size".
_SIZE = r"S+[-,]*[NG](?:S(?![-,]*[NG]))?|(?<![NR-])N-?S|^U*-?NS|^,*N,+S,*$|G"


def read_board(source: bytes) -> Board:
    """Raises `BoardError` for a file that is broken or ambiguous, or whose jumps are."""
    reader = _Reader()
    for row in tokens.rows(decode(source)):
        reader.read(row)
    return reader.finish()


class _Reader:
    def __init__(self) -> None:
        self.found: list[Found] = []
        self.size: Token | None = None
        self.heading: Token | None = None
        self.columns: list[Row] = []
        self.count: tuple[Token, int] | None = None
        self.counting = False
        self.remark: Token | None = None
        self.once: set[str] = set()

    def read(self, row: Row) -> None:
        self._require_one_board(row, top=True)
        row = self._without_size(row)
        words = flat(row)
        sorts = shape(words)
        if self.count and len(self.found) > self.count[1] and _plural_labels(words):
            self._check_count()
            self.count = None
        if NUMBER not in sorts:
            self._read_words(words)
        elif not self.found and not self.columns and _is_title(row):
            return
        elif self.remark:
            raise jumps.unknown_word(self.remark)
        elif odd := next((token for token in words if token.value == tokens.NOT_WHOLE), None):
            raise refuse(
                Problem("Line {line}: {text} is not a square.", line=odd.line, text=odd.text)
            )
        elif self._is_count(row):
            self._check_count()
            self._read_words([token for token in words if token.sort != NUMBER])
            self.counting = True
            self.count = (words[sorts.index(NUMBER)], len(self.found))
        else:
            self._read_jumps(row)

    def finish(self) -> Board:
        self._check_count()
        if not self.found and not self.size:
            raise refuse(Problem("No jumps were found. Write one on each line, as 16 -> 6."))
        board = Board(self.size.value if self.size else 100, tuple(jump for jump, _ in self.found))
        lines = dict(self.found)
        problems = [
            problem.on_lines(lines[jump] for jump in problem.jumps)
            for problem in shape_errors(board, Rules())
        ]
        if problems:
            raise BoardError(problems)
        return board

    def _read_words(self, words: Row) -> None:
        labels = {jumps.kind_of(token): token for token in words if token.sort == KIND}
        sorts = shape(words)
        if len(labels) == 1:
            words = [token for token in words if token.sort != KIND]
        if sorts.count(ROLE) >= 2 or (len(labels) > 1 and re.fullmatch(r"K(,+K)+,*", sorts)):
            self.columns = _cells(words)
        elif UNKNOWN in sorts:
            # Before the jumps it is a title. After them it is harmless, unless more follow.
            if self.found:
                self.remark = self.remark or words[shape(words).index(UNKNOWN)]
            return
        elif labels and any(t.text not in ("from", "to", "type") for c in self.columns for t in c):
            self.columns = []
        if labels:
            self.heading = next(iter(labels.values())) if len(labels) == 1 else None

    def _read_jumps(self, row: Row) -> None:
        if self.columns and GROUP not in shape(row):
            row = self._under_columns(row)
        elif UNKNOWN in shape(row) and GROUP not in shape(row):
            raise jumps.unknown_word(row[shape(row).index(UNKNOWN)])
        self.found += jumps.jumps_in(row, self.heading)
        if (labels := _plural_labels(row)) and not self.columns:
            self.heading = labels[-1]

    def _under_columns(self, row: Row) -> Row:
        """Write each cell after its column's name, which makes the row a record."""
        record: list[Token] = []
        for name, cell in zip_longest(self.columns, _cells(row), fillvalue=()):
            if NUMBER in shape(cell) and not name:
                raise jumps.unclear(row[0])
            if cell:
                here = [Token(word.sort, word.text, row[0].line) for word in name]
                record += (*here, *cell, Token(COMMA, ",", row[0].line))
        return self._without_size(record, repeats=True)

    def _without_size(self, row: Row, repeats: bool = False) -> Row:
        row = [
            Token(GROUP, t.text, t.line, inside=list(self._without_size(t.inside)))
            if t.sort == GROUP
            else t
            for t in row
        ]
        kept, place = [], 0
        for match in re.finditer(_SIZE, shape(row)):
            size = next(t for t in row[match.start() : match.end()] if t.sort in "NG")
            if match[0] == "G" and self.found:
                raise jumps.unclear(size)
            if self.size and (size.value != self.size.value or (self.found and not repeats)):
                raise _second_board(size)
            self.size = size
            kept += row[place : match.start()]
            place = match.end()
        kept += row[place:]
        if shape(kept).count(ROLE) < 2 or NUMBER in shape(kept):
            for match in re.finditer(r"S(?=[-,]|$)", shape(kept)):
                if (word := kept[match.start()]).text == "size":
                    raise refuse(Problem("Line {line}: the size has no number.", line=word.line))
        return kept

    def _is_count(self, row: Row) -> bool:
        """A lone number that says how many jumps follow. `_check_count` holds it to that."""
        sorts = shape(flat(row))
        if not re.fullmatch(r"(K-?N|NK?)[-,]*", sorts) or (self.found and not self.counting):
            return False
        label = next((token for token in row if token.sort == KIND), None)
        if label is None:
            return GROUP not in shape(row) and not jumps.is_short(self.heading)
        bare = sorts[0] == NUMBER or any(token.text == "(" for token in row)
        return bare if jumps.is_short(label) else bare or jumps.is_plural(label)

    def _check_count(self) -> None:
        if self.count and len(self.found) - self.count[1] != self.count[0].value:
            raise jumps.lone_number(self.count[0])

    def _require_one_board(self, row: Row, top: bool = False) -> None:
        """A second name, a second list of one kind, or a second unnamed list starts another."""
        lists = [row[match.start()] for match in re.finditer(r"[KJ]-\[", shape(row))]
        marks = {token.text: token for token in lists if jumps.is_plural(token)}
        if top or marks:
            marks |= {t.text[:4]: t for t in row if t.sort == tokens.NAME and t.text[:4] == "name"}
        for mark, token in marks.items():
            if mark in self.once:
                raise _second_board(token)
            self.once.add(mark)
        unnamed = [row[match.start()] for match in re.finditer(r"(?<!-)\[", shape(row))]
        whole = [group for group in unnamed if shape(flat(group.inside)).count(NUMBER) >= 4]
        if len(whole) > 1:
            raise _second_board(whole[1])
        for token in row:
            if token.sort == GROUP:
                self._require_one_board(token.inside)


def _plural_labels(row: Row) -> Row:
    return [token for token in row if token.sort == KIND and jumps.is_plural(token)]


def _second_board(token: Token) -> BoardError:
    return refuse(
        Problem(
            "The file holds two boards: a second starts on line {line}. Give each its own file.",
            line=token.line,
        )
    )


def _cells(row: Row) -> list[Row]:
    if COMMA not in shape(row):
        return [[token] for token in row if token.sort != tokens.LINK]
    cells: list[list[Token]] = [[]]
    for token in row:
        if token.sort == COMMA:
            cells.append([])
        else:
            cells[-1].append(token)
    return list(cells)


def _is_title(row: Row) -> bool:
    """Words with a stray number, such as a year, in which nothing looks like a jump."""
    words = flat(row)
    if any(token.text in ("[", "{") for token in row):
        return False
    sorts = shape(words).strip(COMMA)
    labels = {jumps.kind_of(token) for token in words if token.sort == KIND}
    if UNKNOWN not in sorts and not re.match("KK", sorts):
        return False
    if len(labels) == 1:
        return False
    dated = any(1900 < token.value < 2200 for token in words)
    pointed = any(token.text.endswith(">") for token in words)
    return dated or not (
        sorts.count(NUMBER) > 1 or pointed or re.search(r"N[-,R]+U|U[,R]+N", sorts)
    )
