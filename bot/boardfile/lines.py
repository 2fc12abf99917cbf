"""Reads rows in order: titles, the size, headings, column headers, counts, and rows of jumps."""

import re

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
from engine.analysis.validation import shape_errors
from engine.problems import Problem

# "size: 25", "25 squares", "5x5", and a row that holds nothing but a number and "size".
_SIZE = r"S+[-,]*[NG](?:S(?![-,]*[NG]))?|(?<![NR-])N-?S|^U*-?NS|^,*N,+S,*$|G"
_LONGEST_COLUMN_NAME = 6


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
        label = next(iter(labels.values())) if len(labels) == 1 else None
        sorts = shape(words)
        if _is_header(sorts):
            self.columns = _cells([t for t in words if not (label and t.sort == KIND)])
        elif UNKNOWN in sorts and not jumps.is_short(label):
            # "Snake pit" may be a title, so the direction of each jump had better decide.
            if labels:
                self.heading = None
            elif self.found:
                self.remark = self.remark or words[sorts.index(UNKNOWN)]
            return
        elif labels and any(t.text not in ("from", "to", "type") for c in self.columns for t in c):
            self.columns = []
        if labels or tokens.LIST in sorts:
            self.heading = label

    def _read_jumps(self, row: Row) -> None:
        if self.columns and GROUP not in shape(row):
            row = self._under_columns(row)
        elif UNKNOWN in shape(row) and GROUP not in shape(row):
            raise jumps.unknown_word(row[shape(row).index(UNKNOWN)])
        self.found += jumps.jumps_in(row, self.heading)
        if (labels := _plural_labels(row)) and not self.columns:
            # A list may run on to the next line, but "16, 6" there is no pair of crocodiles.
            self.heading = None if jumps.is_short(labels[-1]) else labels[-1]

    def _under_columns(self, row: Row) -> Row:
        """Write each cell after its column's name, which makes the row a record."""
        record: list[Token] = []
        cells, line = _cells(row), row[0].line
        if any(NUMBER in shape(cell) for cell in cells[len(self.columns) :]):
            raise jumps.unclear(row[0])
        for name, cell in zip(self.columns, cells, strict=False):
            if cell:
                here = [Token(word.sort, word.text, line) for word in name[:_LONGEST_COLUMN_NAME]]
                record += (*here, *cell, Token(COMMA, ",", line))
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


def _is_header(sorts: str) -> bool:
    """With commas, one known column is enough: the others must not then be guessed at."""
    if COMMA in sorts.strip(COMMA):
        return ROLE in sorts or bool(re.fullmatch(r"K(,+K)+,*", sorts))
    return sorts.count(ROLE) == 2 and UNKNOWN not in sorts


def _is_title(row: Row) -> bool:
    """Words with a date or one stray number, in which nothing looks like a jump or a setting."""
    words = flat(row)
    sorts, texts = shape(words).rstrip(COMMA), [token.text for token in words]
    if any(t.text in ("[", "{") for t in row) or any(text[-1] in ">→" for text in texts):
        return False
    if UNKNOWN not in sorts and not sorts.startswith(tokens.LIST):
        return False
    if any(1900 < token.value < 2200 for token in words):
        return True
    if sorts.count(NUMBER) > 1 or (KIND in sorts and not sorts.startswith(KIND + UNKNOWN)):
        return False
    keyed = texts[sorts.index(NUMBER) - 1] in (":", "=")
    return not (keyed or re.search(r"N[,R]|[,R]N|^N-?U$", sorts))
