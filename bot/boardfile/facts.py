"""What a file says, in the same terms for every format, and the one step from that to a board."""

import re
from dataclasses import dataclass
from itertools import takewhile

from engine import Board, BoardError, Jump, Rules
from engine.analysis.validation import shape_errors
from engine.board import MAX_SIZE, MIN_SIZE
from engine.problems import Problem

LONE_NUMBER = Problem(
    "Line {line} has one number, {text}, where a jump needs two. Write a jump as 16 -> 6 "
    "and the size as size: 100."
)
TWO_BOARDS = Problem(
    "The file holds two boards: a second starts on line {line}. Give each its own file."
)
_MAYBE_SIZE = Problem(
    "Line {line}: it is not clear whether “{text}” gives the size. Write the size as size: 100."
)


@dataclass
class Fact:
    """A `jump`, a `count`, the `size`, `rows` or `columns`, or a part that a board has `once`.

    Anything else is `skipped`, or is a `doubt`: skipped only if the size is given elsewhere.
    """

    sort: str
    line: int
    text: str
    number: int = 0
    label: str = ""
    jump: Jump | None = None


def refuse(problem: Problem, line: int = 0, text: object = "") -> BoardError:
    return BoardError([Problem(problem.template, line=line, text=str(text)[:80])])


def board_of(facts: list[Fact]) -> tuple[Board, tuple[str, ...]]:
    _require_one_board(facts)
    _check_counts(facts)
    size = _given_size(facts)
    _skip_span(facts, size or 100)
    if not size:
        _doubt_first_jump(facts)
    jumps = [fact.jump for fact in facts if fact.jump]
    if size is None and (doubts := _only(facts, "doubt")):
        raise refuse(_MAYBE_SIZE, doubts[0].line, doubts[0].text)
    if size is None and not jumps:
        raise refuse(Problem("No jumps were found. Write one on each line, as 16 -> 6."))
    board = Board(100 if size is None else size, tuple(jumps))
    lines = {fact.jump: fact.line for fact in facts}
    if problems := list(shape_errors(board, Rules())):
        raise BoardError(p.on_lines(lines[jump] for jump in p.jumps) for p in problems)
    return board, tuple(dict.fromkeys(fact.text[:80] for fact in _only(facts, "skipped", "doubt")))


def _only(facts: list[Fact], *sorts: str) -> list[Fact]:
    return [fact for fact in facts if fact.sort in sorts]


def _could_be_size(number: int, facts: list[Fact]) -> bool:
    squares = [max(fact.jump.start, fact.jump.end) for fact in facts if fact.jump]
    return max([MIN_SIZE, *squares]) <= number <= MAX_SIZE


def _require_one_board(facts: list[Fact]) -> None:
    seen: set[str] = set()
    for fact in _only(facts, "once", "jump"):
        if not fact.jump and {fact.text, "a jump"} <= seen:
            raise refuse(TWO_BOARDS, fact.line)
        seen.add("a jump" if fact.jump else fact.text)


def _check_counts(facts: list[Fact]) -> None:
    """A lone number counts its kind of jump, or what is below it. At the top it may be the size."""
    said = _only(facts, "count", "jump", "skipped")
    first = next((fact for fact in said if fact.sort != "skipped"), None)
    for place, count in enumerate(said):
        if count.sort != "count":
            continue
        below = list(takewhile(lambda fact: fact.sort != "count", said[place + 1 :]))
        if count.label:
            below = [fact for fact in said if fact.jump and fact.jump.kind in count.label]
        elif first and first.jump and _only(below, "jump"):
            below = []  # Among jumps that were not counted, it is half of one.
        if count.number != len(_only(below, "jump") or below):
            is_bare = count is first and count.text.isdigit() and not _only(facts, "size")
            if not (is_bare and _could_be_size(count.number, facts)):
                raise refuse(LONE_NUMBER, count.line, count.number)
            count.sort = "size"


def _given_size(facts: list[Fact]) -> int | None:
    given: dict[str, int] = {}
    for fact in _only(facts, "size", "rows", "columns"):
        if given.setdefault(fact.sort, fact.number) != fact.number:
            raise refuse(TWO_BOARDS, fact.line)
    for side in _only(facts, "rows", "columns"):
        if not (area := given.get("rows", 0) * given.get("columns", 0)):
            side.sort = "doubt"
        elif given.setdefault("size", area) != area:
            raise refuse(_MAYBE_SIZE, side.line, side.text)
    return given.get("size")


def _skip_span(facts: list[Fact], size: int) -> None:
    """`start: 1, end: 100` is the board itself, even below a list of ladders."""
    for fact in facts:
        is_span = fact.jump and fact.jump.end == size and re.match(r"(?i)start\W+[01]\b", fact.text)
        if is_span and fact.label != "ladder":
            fact.sort, fact.jump = "skipped", None


def _doubt_first_jump(facts: list[Fact]) -> None:
    """Above labelled jumps, one without a label may be the board's sides or its span."""
    match _only(facts, "jump"):
        case [Fact(label="", jump=Jump(start, end)) as first, *others] if others:
            if all(fact.label for fact in others) and _could_be_size(max(start, 1) * end, facts):
                is_oblong = start > 1 and max(start, end) > 2 * min(start, end)
                first.sort = "jump" if is_oblong or re.search("[-–>→]|to", first.text) else "doubt"
