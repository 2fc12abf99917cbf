"""Reads a line of plain text, by the grammar in text.lark."""

import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from lark import Token, Transformer, Tree, UnexpectedToken, v_args
from lark.exceptions import VisitError

from bot.boardfile import title
from bot.boardfile.facts import (
    Count,
    End,
    Fact,
    Form,
    Heading,
    Ignored,
    Label,
    LoneNumber,
    Measure,
    Size,
    Square,
    Squares,
)
from bot.boardfile.refusals import (
    COUNT_OR_SQUARE,
    MAYBE_SIZE,
    NO_SQUARE,
    SQUARE_OR_DISTANCE,
    TOO_DEEP,
    UNCLEAR,
    refuse,
)
from bot.boardfile.tokens import RULES, grammar, is_pictured, number, tokens_of, words_in
from bot.boardfile.words import ENDS, Meaning, meaning_of
from engine.board import MIN_SIZE

MAX_DEPTH = 12

# What stands between two commas: squares, and the jumps that links or brackets have made.
_Item = list[Square | Squares]


class _NoFit(Exception):
    """The line has a rule's shape, but not its sense."""


def read_line(text: str, line: int) -> list[Fact]:
    text = text.strip()
    if facts := title.read_known_key(text, line):
        return facts
    tokens = tokens_of(text)
    _require_readable(tokens, line)
    # Only in `sides` does the word `board` matter.
    without_board = [token for token in tokens if token.type != "_BOARD"]
    for rule in RULES:
        try:
            tree = _parse(tokens if rule == "sides" else without_board, rule)
            return _with_numbering(_Line(text, line).transform(tree), tokens)
        except UnexpectedToken:
            continue
        except VisitError as error:  # Lark wraps whatever a transformer raises.
            if not isinstance(error.orig_exc, _NoFit):
                raise error.orig_exc from None
    raise refuse(UNCLEAR, line)


def _with_numbering(facts: Iterable[Fact], tokens: list[Token]) -> list[Fact]:
    marks = (token for token in tokens if token.type == "NUMBERING")
    numbering = max(
        (int(digits) for mark in marks for digits in re.findall(r"\d+", mark)), default=0
    )
    return [replace(f, numbering=numbering) if isinstance(f, Squares) else f for f in facts]


def _require_readable(tokens: list[Token], line: int) -> None:
    depth = 0
    for token in tokens:
        if token.type == "ERROR":
            raise refuse(NO_SQUARE, line, token)
        if token.type == "UP_OR_DOWN":
            raise refuse(SQUARE_OR_DISTANCE, line, token)
        depth += (token.type == "_OPEN") - (token.type == "_CLOSE")
        if depth > MAX_DEPTH:
            raise refuse(TOO_DEEP, line)


def _parse(tokens: list[Token], rule: str) -> Tree[Token]:
    parser = grammar().parse_interactive(start=rule)
    for token in tokens:
        parser.feed_token(token)
    tree: Tree[Token] = parser.feed_token(Token("$END", ""))
    return tree


@v_args(inline=True)
class _Line(Transformer[Token, list[Fact]]):
    """Has a method for each rule of the grammar."""

    def __init__(self, text: str, line: int) -> None:
        super().__init__()
        self._where = line, text

    # The size

    def sides(self, across: Token, down: Token) -> list[Fact]:
        return [Size(*self._where, Measure.SIZE, number(across) * number(down))]

    def span(self, first: Token, last: Token) -> list[Fact]:
        if number(first) != 1:
            raise refuse(MAYBE_SIZE, *self._where)
        return [self.squares(last)]

    def board(self, size: Token) -> list[Fact]:
        is_title = number(size) < MIN_SIZE  # As `Board 2` is.
        return [Ignored(*self._where, (number(size),)) if is_title else self.squares(size)]

    def squares(self, size: Token) -> Size:
        return Size(*self._where, Measure.SIZE, number(size))

    def area(self, sides: Token) -> Size:
        return Size(*self._where, Measure.SIZE, math.prod(map(int, re.findall(r"\d+", sides))))

    def rows(self, rows: Token) -> Size:
        return Size(*self._where, Measure.ROWS, number(rows))

    def columns(self, columns: Token) -> Size:
        return Size(*self._where, Measure.COLUMNS, number(columns))

    # What stands above jumps

    def heading(self, *parts: Any) -> list[Fact]:
        match parts:
            case [[Heading() as heading, *count], ends]:
                return [replace(heading, ends=self.legend(ends)), *count]
            case [[Heading(label=Label(kind=None)) as heading]] if ":" not in heading.text:
                return [Ignored(*self._where), heading]  # `Snakes and Ladders` is also a title.
            case [[Heading(), *_] as facts]:
                return list(facts)
        return [Heading(*self._where, None, parts[0])]

    def label(self, word: Token, count: Token | None = None) -> list[Fact]:
        counted = [Count(*self._where, word.value.kind, int(count.strip("()")))] if count else []
        return [Heading(*self._where, word.value), *counted]

    def legend(self, ends: tuple[End, ...]) -> tuple[End, ...]:
        if len(ends) > 2:  # from head to tail
            ends = (ends[-3], ends[-1]) if ends[-2] is End.TO else ()
        if len(set(ends)) != 2:
            raise _NoFit
        return ends

    def ends(self, *words: Token) -> tuple[End, ...]:
        return tuple(ENDS[meaning_of(word)] for word in words)

    def two_ends(self, *words: Token) -> tuple[End, ...]:
        meanings = {meaning_of(word) for word in words_in(self._where[1])}
        if meanings & {Meaning.FILLER, Meaning.DIRECTION}:  # `Back to the start` is a title.
            raise _NoFit
        return self.legend(self.ends(*words))

    def count(self, *tokens: Token) -> list[Fact]:
        by_type = {token.type: token for token in tokens}
        label, count = by_type["KIND"].value, number(by_type["NUMBER"])
        heading = Heading(*self._where, label if count else Label(None, is_plural=True))
        return [heading, Count(*self._where, label.kind, count)]

    def kind_and_number(self, word: Token, count: Token) -> list[Fact]:
        if word.type == "JUMPS":  # Snakes and Ladders 2
            return self.title(word, count)
        is_square = word.value.step and number(count) != 0
        if is_square or not word.value.is_plural:
            raise _NoFit
        return self.count(word, count)

    def lone_number(self, token: Token) -> list[Fact]:
        return [LoneNumber(*self._where, number(token))]

    # Jumps

    def kind_between(self, start: Token, word: Token, end: Token) -> list[Fact]:
        label, first, second = word.value, number(start), number(end)
        if first == 1 and label.step and second - first != label.step:
            raise _NoFit  # `1 crocodile 14` can only be a count and a square.
        # `1 ladder 22` and `2 ladders 22` may be counts above a jump that has lost a square.
        may_count = first == 1 or (label.is_plural and not label.step and first < second)
        if may_count and not is_pictured(word):
            raise refuse(COUNT_OR_SQUARE, self._where[0], first)
        return [replace(self.pair(*map(self.bare_square, (start, end))), label=word.value)]

    def numbered_jump(self, word: Token, _numbering: Token, pair: Squares) -> list[Fact]:
        return [replace(pair, label=word.value)]

    def counted_list(self, count: Token, word: Token, jumps: list[Squares]) -> list[Fact]:
        counted = Count(*self._where, word.value.kind, number(count))
        return self.labelled_list([Heading(*self._where, word.value), counted], jumps)

    def lists(self, *parts: Token | Size | list[Fact]) -> Iterator[Fact]:
        for part in parts:
            if not isinstance(part, Token):  # A token here is the list's numbering.
                yield from part if isinstance(part, list) else [part]

    kinds_between = kinds_last = lists

    def labelled_list(self, labelling: list[Any], *parts: Any) -> list[Fact]:
        heading, *count = labelling
        ends = next((part for part in parts if isinstance(part, tuple)), ())
        jumps = [replace(squares, label=heading.label) for squares in parts[-1]]
        if heading.label.is_plural or ends:  # The list may go on in the next line.
            return [replace(heading, ends=ends, has_own_jumps=True), *count, *jumps]
        return [*count, *jumps]

    def list_then_kind(self, jumps: list[Squares], word: Token) -> list[Fact]:
        return [replace(squares, label=word.value) for squares in jumps]

    def brackets(self, inside: list[Squares]) -> _Item:
        match inside:
            case [Squares(squares=(_, _)) as only]:
                return [replace(only, form=Form.JUMP)]
        return list(inside)

    def pair(self, first: Square, second: Square) -> Squares:
        return Squares(*self._where, (first, second), Form.JUMP)

    def bare_square(self, token: Token) -> Square:
        return Square(number(token))

    def named_square(self, ends: tuple[End, ...], token: Token) -> Square:
        return Square(number(token), ends[-1])  # `to the top 22` names the top.

    def item(self, *parts: Square | Squares | _Item) -> _Item:
        return [each for part in parts for each in (part if isinstance(part, list) else [part])]

    def jumps(self, *runs: list[Squares]) -> list[Squares]:
        return [squares for run in runs for squares in run]

    def run(self, *items: _Item) -> list[Squares]:
        """In `16 6, 47 26` the commas part the pairs. Other loose squares stay together."""
        jumps, runs = list[Squares](), list[tuple[Square, ...]]()
        for item in items:
            if loose := tuple(part for part in item if isinstance(part, Square)):
                runs.append(loose)
            if loose and len(loose) < len(item):  # 4 16-6 14
                raise refuse(UNCLEAR, *self._where)
            jumps += (part for part in item if isinstance(part, Squares))
        if any(len(run) != 2 for run in runs):
            runs = [tuple(square for run in runs for square in run)]
            if jumps and len(runs[0]) > 1:  # 4, 16-6, 14
                raise refuse(UNCLEAR, *self._where)
        return [*jumps, *(Squares(*self._where, run, Form.LOOSE) for run in runs)]

    # Any other line

    def title(self, *parts: Size | Token) -> list[Fact]:
        return title.read_title(*self._where, parts)
