"""Collects what a file says, in any format, and applies the rules that concern the whole file."""

from dataclasses import dataclass

from bot.boardfile import refusals
from bot.boardfile.refusals import quote, refuse
from bot.boardfile.tokens import essentials, holds_pair, is_jumps, numbers_in, tokens_in, words_in
from bot.boardfile.words import ENDS, LABELS, Label, Meaning
from engine import Board, BoardError, Jump, Rules
from engine.analysis.validation import shape_errors
from engine.board import MAX_SIZE, MIN_SIZE

_USUAL_SIZE = Board().size


@dataclass(frozen=True)
class Quote:
    line: int
    text: str


@dataclass(frozen=True)
class Written:
    """A jump, and the label that the file gave it."""

    line: int
    jump: Jump
    label: Label | None


class Draft:
    def __init__(self) -> None:
        self.jumps: list[Written] = []
        self.sizes: dict[Meaning, tuple[int, Quote]] = {}
        self._ignored: list[Quote] = []
        self._possible_sizes: list[Quote] = []
        self._remarks: list[Quote] = []

    def add_size(self, measure: Meaning, number: int, where: Quote) -> None:
        measure = Meaning.SIZE if measure is Meaning.SQUARES else measure
        given, _where = self.sizes.setdefault(measure, (number, where))
        if given != number:
            raise refuse(refusals.TWO_SIZES, where.line, where.text)

    def ignore(self, what: Quote, may_be_size: bool = False) -> None:
        self._ignored.append(what)
        if may_be_size:
            self._possible_sizes.append(what)

    def remark(self, what: Quote, has_own_line: bool = True) -> None:
        """Ignores prose or a comment. A jump that was commented out says nothing of the rest."""
        tokens = essentials(tokens_in(what.text.lstrip("#/ ")))
        is_jump = holds_pair(what.text) and (is_jumps(tokens) or not has_own_line)
        self.ignore(what, may_be_size=not is_jump)
        if has_own_line:
            self._remarks.append(what)

    def finish(self) -> tuple[Board, tuple[str, ...]]:
        """The board, and the text of whatever was ignored."""
        if not self.jumps and (self._ignored or not self.sizes):
            raise refuse(refusals.NO_JUMPS)
        self._require_clear_kinds()
        board = Board(self._size(), tuple(each.jump for each in self.jumps))
        if problems := list(shape_errors(board, Rules())):
            lines = {each.jump: each.line for each in self.jumps}
            raise BoardError(p.on_lines(lines[jump] for jump in p.jumps) for p in problems)
        in_order = sorted(self._ignored, key=lambda each: each.line)
        return board, tuple(dict.fromkeys(quote(each.text) for each in in_order))

    def _require_clear_kinds(self) -> None:
        kindless = [each for each in self.jumps if not (each.label and each.label.kind)]
        unlabelled = [each for each in kindless if not each.label]
        if unlabelled and len(kindless) < len(self.jumps):
            raise refuse(refusals.NO_KIND, unlabelled[0].line)
        # Jumps that all go one way may be of a kind that the words above them name.
        size_lines = [where for _number, where in self.sizes.values()]
        in_order: list[Quote | Written] = [*self._remarks, *size_lines, *unlabelled]
        below: set[str] = set()
        for each in sorted(in_order, key=lambda each: each.line, reverse=True):
            if isinstance(each, Written):
                below.add(each.jump.kind)
                continue
            if below and each not in size_lines and (len(below) == 1 or _may_be_header(each.text)):
                raise refuse(refusals.UNKNOWN_HEADING, each.line, each.text)
            below = set()

    def _size(self) -> int:
        rows, columns = self.sizes.get(Meaning.ROWS), self.sizes.get(Meaning.COLUMNS)
        if rows and columns:
            self.add_size(Meaning.SIZE, rows[0] * columns[0], rows[1])
        size = self.sizes[Meaning.SIZE][0] if Meaning.SIZE in self.sizes else None
        if side := rows or columns:
            length, where = side
            if size is None or not length or size % length:
                raise refuse(refusals.MAYBE_SIZE, where.line, where.text)
        if size is not None:
            return size
        least = max(MIN_SIZE, *(max(each.jump.start, each.jump.end) for each in self.jumps))
        for each in self._possible_sizes:
            if any(least <= n <= MAX_SIZE and n != _USUAL_SIZE for n in numbers_in(each.text)):
                raise refuse(refusals.MAYBE_SIZE, each.line, each.text)
        return _USUAL_SIZE


def _may_be_header(text: str) -> bool:
    """`finish, start` and `Hungry crocodiles` change what the jumps are, whichever way they go."""
    if holds_pair(text):
        return False
    meanings = [word.type for word in words_in(text)]
    is_sentence = len(meanings) > 2 and Meaning.UNKNOWN in meanings and "(" not in text
    names_ends = not is_sentence and not ENDS.isdisjoint(meanings)
    return names_ends or any(label.step for word, label in LABELS.items() if word in meanings)
