"""The one step from facts to a board: every number is placed, or the file is refused there."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import TypeGuard, TypeVar

from bot.boardfile import refusals
from bot.boardfile.facts import (
    Aside,
    Count,
    End,
    Fact,
    Form,
    Heading,
    Ignored,
    Label,
    LoneNumber,
    Measure,
    Part,
    Remark,
    Size,
    Square,
    Squares,
)
from bot.boardfile.jumps import jumps_of
from bot.boardfile.refusals import quote, refuse
from bot.boardfile.tokens import holds_pair, numbers_in
from engine import Board, BoardError, Jump, Rules
from engine.analysis.validation import shape_errors
from engine.board import MAX_SIZE, MIN_SIZE, JumpKind

_USUAL_SIZE = Board().size
_SHORTEST_SIDE = 4
_F = TypeVar("_F", bound=Fact)


@dataclass(frozen=True)
class _Placed(Fact):
    """A jump, with what was written for it."""

    jump: Jump
    written: Squares
    has_kind: bool


def board_of(facts: Iterable[Fact]) -> tuple[Board, tuple[str, ...]]:
    """The board, and the text of whatever was ignored."""
    placed = list(facts)
    for step in (
        _with_halves_joined,
        _with_jumps,
        _with_remarks_judged,
        _with_lone_numbers_placed,
        _with_asides_judged,
    ):
        placed = step(placed)
    _require_one_board(placed)
    size = _given_size(placed)
    placed = [_unless_span(fact, size or _USUAL_SIZE) for fact in placed]
    jumps = _only(_Placed, placed)
    _check_counts(placed, jumps)
    if size is None:
        _require_no_possible_size(placed, jumps)
        if not jumps:
            raise refuse(refusals.NO_JUMPS)
    board = Board(_USUAL_SIZE if size is None else size, tuple(each.jump for each in jumps))
    if problems := list(shape_errors(board, Rules())):
        lines = {each.jump: each.line for each in jumps}
        raise BoardError(p.on_lines(lines[jump] for jump in p.jumps) for p in problems)
    ignored = [quote(fact.text) for fact in _only(Ignored, placed)]
    if size is None and _title_could_give_size(placed, jumps):
        ignored.append(str(refusals.NO_SIZE_NOTE))
    return board, tuple(dict.fromkeys(ignored))


def _only(sort: type[_F], facts: Iterable[Fact]) -> list[_F]:
    return [fact for fact in facts if isinstance(fact, sort)]


def _with_halves_joined(facts: list[Fact]) -> list[Fact]:
    """`from: 3` on one line and `to: 22` on the next are one jump."""
    joined: list[Fact] = []
    place = 0  # Of the last fact that is no comment.
    for fact in facts:
        last = joined[place] if joined else None
        if _is_half(fact) and _is_half(last) and fact.label in (None, last.label):
            text, squares = f"{last.text} {fact.text}", last.squares + fact.squares
            joined[place] = replace(last, text=text, squares=squares, form=Form.JUMP)
        else:
            place = place if isinstance(fact, Aside) else len(joined)
            joined.append(fact)
    return joined


def _is_half(fact: Fact | None) -> TypeGuard[Squares]:
    match fact:
        case Squares(squares=[Square(end=End())], form=Form.LOOSE):
            return True
    return False


def _with_jumps(facts: list[Fact]) -> list[Fact]:
    """Reads squares as the headings above them say."""
    placed: list[Fact] = []
    heading = Heading(0, "", None)
    usual_ends: tuple[End, ...] = ()
    jumps_so_far = 0
    for fact in facts:
        if isinstance(fact, Heading) and fact.label:
            heading = fact
        elif isinstance(fact, Heading):
            usual_ends, heading = fact.ends, replace(heading, ends=())
        elif isinstance(fact, LoneNumber) and heading.label and heading.label.step:
            fact = Squares(fact.line, fact.text, (Square(fact.number),), Form.LOOSE)
        if not isinstance(fact, Squares):
            placed.append(fact)
            continue
        label = fact.label or _label_below(heading, fact)
        if label and label.step and fact.numbering > jumps_so_far + 1:
            raise refuse(refusals.UNCLEAR, fact.line)  # `Crocodiles: #14 and 20` is no 14th item.
        if label and _may_be_no_pair(fact, label, jumps_so_far):
            raise refuse(refusals.UNCLEAR_OWN_SQUARES, fact.line, fact.text)
        is_headed = label and heading.label and label.kind == heading.label.kind
        ends = (heading.ends if is_headed else ()) or usual_ends
        for jump in jumps_of(fact, label, ends):
            placed.append(_Placed(fact.line, fact.text, jump, fact, has_kind=label is not None))
            jumps_so_far += 1
    return placed


def _may_be_no_pair(written: Squares, label: Label, jumps_so_far: int) -> bool:
    """`Crocodile: 14, 20` may be two of them, and `Crocodile 1: 14` the first of a list."""
    match written.squares:
        case [Square(first, None), Square(second, None)] if label.step:
            if abs(second - first) == abs(label.step):
                return False
            if written.form is Form.LOOSE:
                return not label.is_plural
            return first <= jumps_so_far + 1
    return False


def _label_below(heading: Heading, squares: Squares) -> Label | None:
    label = heading.label
    if not (label and label.step and heading.has_own_jumps):
        return label
    # Below `crocodiles: 14, 20`, is `30, 40` two more of them, or a ladder?
    if squares.form is Form.LOOSE and len(squares.squares) == 2:
        raise refuse(refusals.UNCLEAR, squares.line)
    return label if squares.form is Form.LOOSE else None


def _with_remarks_judged(facts: list[Fact]) -> list[Fact]:
    """Unknown words are ignored where they cannot change what a jump or the size is."""
    judged: list[Fact] = []
    is_at_top, is_among_jumps = True, False
    for place, fact in enumerate(facts):
        if not isinstance(fact, Remark):
            is_among_jumps |= isinstance(fact, _Placed) or _heads_a_kind(fact)
            is_at_top &= not (is_among_jumps or isinstance(fact, Size))
            judged.append(fact)
            continue
        if fact.has_number and (is_among_jumps or not (is_at_top or fact.is_keyed)):
            raise refuse(refusals.UNKNOWN_WORD, fact.line, fact.word)
        if not fact.is_keyed and _may_say_what_jumps_are(fact, _below(facts, place), is_at_top):
            raise refuse(refusals.UNKNOWN_HEADING, fact.line, fact.text)
        # Further down, `the last 20 squares` need not be the size.
        sizes = () if is_among_jumps else fact.sizes
        doubtful = (*fact.doubtful, *(size.number for size in fact.sizes))
        judged += [Ignored(fact.line, fact.text, doubtful), *sizes]
    return judged


def _heads_a_kind(fact: Fact) -> bool:
    return isinstance(fact, Heading) and bool(fact.label and fact.label.kind)


def _below(facts: list[Fact], place: int) -> list[_Placed | LoneNumber]:
    """The numbers below the remark at this place, as far as nothing nearer says what they are."""
    below: list[_Placed | LoneNumber] = []
    for index in range(place + 1, len(facts)):
        match fact := facts[index]:
            case _Placed(written=Squares(label=None)) | LoneNumber():
                below.append(fact)
            case _Placed() | Size() | Remark(is_keyed=False) | Heading(label=Label()):
                break
    return below


def _may_say_what_jumps_are(
    remark: Remark, below: list[_Placed | LoneNumber], is_at_top: bool
) -> bool:
    if remark.looks_like_heading:
        return bool(below)
    kinds = {each.jump.kind for each in _only(_Placed, below)}
    # Jumps that go both up and down are of no one kind, so the words above them name none.
    is_title = remark.sizes or (is_at_top and (remark.looks_like_title or len(kinds) > 1))
    return bool(kinds) and not is_title


def _with_lone_numbers_placed(facts: list[Fact]) -> list[Fact]:
    """A lone number counts the jumps or the names below it. The first may be the size instead."""
    placed = list(facts)
    first = next((fact for fact in facts if isinstance(fact, LoneNumber | _Placed)), None)
    for place, lone in enumerate(facts):
        if not isinstance(lone, LoneNumber):
            continue
        rest = (facts[index] for index in range(place + 1, len(facts)))
        below = list(takewhile(lambda fact: not isinstance(fact, LoneNumber), rest))
        jumps = _only(_Placed, below)
        # Among jumps that have no count, it is half of one.
        may_count = isinstance(first, LoneNumber) or not jumps
        if may_count and lone.number == len(jumps or _only(Ignored, below)):
            continue
        is_bare = lone is first and lone.text.isdigit() and not _only(Size, facts)
        is_headed = any(map(_heads_a_kind, facts[:place]))
        if is_headed or not (is_bare and _could_be_size(lone.number, _only(_Placed, facts))):
            raise refuse(refusals.ONE_NUMBER, lone.line, lone.number)
        placed[place] = Size(lone.line, lone.text, Measure.SIZE, lone.number)
    return placed


def _with_asides_judged(facts: list[Fact]) -> list[Fact]:
    """A comment that may say what some jumps are is reported, or refused if it heads them."""
    judged: list[Fact] = []
    is_at_top, is_below_heading = True, False
    kindless = defaultdict[int, list[_Placed]](list)
    for each in _only(_Placed, facts):
        if not each.has_kind:
            kindless[each.line].append(each)
    for place, below in enumerate(_kinds_below(facts)):
        if not isinstance(fact := facts[place], Aside):
            is_at_top &= not (isinstance(fact, _Placed | Size) or _heads_a_kind(fact))
            is_below_heading = _heads_a_kind(fact)
            judged.append(fact)
            continue
        must_report = fact.must_report
        if fact.may_name_kind and fact.has_own_line:
            # Right below `Snakes:` it only describes them. Jumps both up and down are no one kind.
            is_harmless = is_below_heading or (is_at_top and fact.looks_like_title)
            if len(below) == 1 and not is_harmless:
                raise refuse(refusals.UNKNOWN_HEADING, fact.line, fact.text)
            must_report |= bool(below)
        elif fact.may_name_kind:
            must_report |= len({each.jump.kind for each in kindless[fact.line]}) == 1
        if must_report:
            doubtful = fact.doubtful + (fact.doubtful_at_top if is_at_top else ())
            judged.append(Ignored(fact.line, fact.text, doubtful))
    return judged


def _kinds_below(facts: list[Fact]) -> list[frozenset[JumpKind]]:
    """For each place, the kinds of the unlabelled jumps from there to the next label or size."""
    kinds, found = frozenset[JumpKind](), []
    for fact in reversed(facts):
        match fact:
            case _Placed(written=Squares(label=None)):
                kinds |= {fact.jump.kind}
            case _Placed() | Size() | Heading(label=Label()):
                kinds = frozenset()
        found.append(kinds)
    return found[::-1]


def _title_could_give_size(facts: list[Fact], jumps: list[_Placed]) -> bool:
    """No list of words can tell `Grandma 80` from a size in every language."""
    above = _only(Ignored, takewhile(lambda fact: not isinstance(fact, _Placed), facts))
    texts = (fact.text.replace("#", " ") for fact in above)
    numbers = {number for text in texts if not holds_pair(text) for number in numbers_in(text)}
    return any(_could_be_size(number, jumps) for number in numbers - {_USUAL_SIZE})


def _could_be_size(number: int, jumps: list[_Placed]) -> bool:
    squares = [max(each.jump.start, each.jump.end) for each in jumps]
    return max([MIN_SIZE, *squares]) <= number <= MAX_SIZE


def _require_one_board(facts: list[Fact]) -> None:
    """A part that comes again, after some jumps, starts another board."""
    parts: set[str] = set()
    sizes: dict[Measure, Size] = {}
    has_jumps = False
    for fact in facts:
        is_repeated = False
        match fact:
            case _Placed():
                has_jumps = True
            case Part():
                is_repeated = fact.text in parts
                parts.add(fact.text)
            case Size():  # A column may give the same size on every row.
                is_repeated = sizes.setdefault(fact.measure, fact).number != fact.number
        if is_repeated and has_jumps:
            raise refuse(refusals.TWO_BOARDS, fact.line)


def _given_size(facts: list[Fact]) -> int | None:
    given: dict[Measure, int] = {}
    for size in _only(Size, facts):
        if given.setdefault(size.measure, size.number) != size.number:
            raise refuse(refusals.TWO_SIZES, size.line, size.text)
    for side in (size for size in _only(Size, facts) if size.measure is not Measure.SIZE):
        if Measure.ROWS in given and Measure.COLUMNS in given:
            area = given[Measure.ROWS] * given[Measure.COLUMNS]
            if given.setdefault(Measure.SIZE, area) != area:
                raise refuse(refusals.TWO_SIZES, side.line, side.text)
        elif Measure.SIZE not in given or not side.number or given[Measure.SIZE] % side.number:
            raise refuse(refusals.MAYBE_SIZE, side.line, side.text)
    return given.get(Measure.SIZE)


def _unless_span(fact: Fact, size: int) -> Fact:
    """`start: 1, end: 100` is the board itself, unless it is called a ladder."""
    is_span = isinstance(fact, _Placed) and _is_from_start(fact) and fact.jump.end == size
    return Ignored(fact.line, fact.text) if is_span else fact


def _is_from_start(placed: _Placed) -> bool:
    starts = [square.number for square in placed.written.squares if square.end is End.START]
    return placed.written.label is None and starts in ([0], [1])


def _check_counts(facts: list[Fact], jumps: list[_Placed]) -> None:
    found = Counter(each.jump.kind for each in jumps)
    for count in _only(Count, facts):
        if count.number != (found[count.kind] if count.kind else len(jumps)):
            # The author of `14 🐊` may have meant a square.
            is_short = Label(count.kind, is_plural=True).step and count.text[:1].isdigit()
            problem = refusals.WRONG_SHORT_COUNT if is_short else refusals.WRONG_COUNT
            raise refuse(problem, count.line, count.text)


def _require_no_possible_size(facts: list[Fact], jumps: list[_Placed]) -> None:
    """A file that gives no size has the usual one, unless some number may be meant as its size."""
    for ignored in _only(Ignored, facts):
        if any(_SHORTEST_SIDE <= n <= MAX_SIZE and n != _USUAL_SIZE for n in ignored.doubtful):
            raise refuse(refusals.MAYBE_SIZE, ignored.line, ignored.text)
    # Above jumps that all have a kind, `6 9` may be the sides, and `start 1 end 30` the span.
    if len(jumps) > 1 and [each for each in jumps if not each.has_kind] == jumps[:1]:
        first = jumps[0]
        may_be_size = first.written.form is Form.LOOSE or _is_from_start(first)
        if may_be_size and _could_be_size(max(first.jump.start, 1) * first.jump.end, jumps):
            raise refuse(refusals.MAYBE_SIZE, first.line, first.text)
