"""Makes jumps of the squares that were written together."""

from itertools import pairwise

from bot.boardfile.facts import End, Form, Label, Square, Squares
from bot.boardfile.refusals import GRID, ONE_NUMBER, UNCLEAR, refuse
from engine.board import Jump, JumpKind

_GOING_DOWN = (JumpKind.SNAKE, JumpKind.CROCODILE)


def jumps_of(written: Squares, label: Label | None, order: tuple[End, ...]) -> list[Jump]:
    """`order` is how a heading names the two ends, if one does."""
    squares, line = written.squares, written.line
    kind = label.kind if label else None
    numbers = [square.number for square in squares]
    if label and kind and label.step and _are_own_squares(written, label):
        return [Jump(number, number + label.step, kind) for number in numbers]
    if len(squares) == 1:
        raise refuse(ONE_NUMBER, line, numbers[0])
    if len(squares) == 2 and order and not any(square.end for square in squares):
        squares = tuple(map(Square, numbers, order))
    is_named = all(square.end for square in squares)
    if len(squares) > 2 and (len(squares) % 2 or not is_named):
        raise refuse(GRID if _is_row_of_a_grid(numbers) else UNCLEAR, line)
    if squares[0].end and not is_named and (written.form is Form.LOOSE or squares[0].end is End.TO):
        raise refuse(UNCLEAR, line)  # `start: 4, 9` may be a list of starts.
    return [_jump(*pair, kind, line) for pair in zip(squares[::2], squares[1::2], strict=True)]


def _are_own_squares(written: Squares, label: Label) -> bool:
    """Whether each square holds a crocodile or a trampoline, and none is where one leads."""
    squares = written.squares
    if any(square.end not in (None, End.FROM, End.START) for square in squares):
        return False
    if len(squares) != 2:
        return True
    if written.form is Form.JUMP or not label.is_plural:
        return False
    if squares[1].number - squares[0].number == label.step:
        raise refuse(UNCLEAR, written.line)  # Two crocodiles, or the ends of one?
    return True


def _is_row_of_a_grid(numbers: list[int]) -> bool:
    has_blanks = sum(number < 1 for number in numbers) > 1
    return has_blanks or all(abs(after - before) == 1 for before, after in pairwise(numbers))


def _jump(first: Square, second: Square, kind: JumpKind | None, line: int) -> Jump:
    """Without a kind, the names of the ends give one. Without those, the direction does."""
    names = {first.end, second.end}
    if kind is None and names & {End.HEAD, End.TAIL}:
        kind = JumpKind.SNAKE
    elif kind is None and names & {End.BOTTOM, End.TOP}:
        kind = JumpKind.LADDER
    starts = {End.START, End.FROM, End.HEAD, End.TOP if kind in _GOING_DOWN else End.BOTTOM}
    if first.end and second.end and (first.end in starts) == (second.end in starts):
        raise refuse(UNCLEAR, line)
    is_backwards = second.end in starts or (first.end is not None and first.end not in starts)
    start, end = (second.number, first.number) if is_backwards else (first.number, second.number)
    return Jump(start, end, kind or (JumpKind.SNAKE if end < start else JumpKind.LADDER))
