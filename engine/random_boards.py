"""Boards that are made from a seed. The same seed always gives the same board."""

from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import combinations
from random import Random

from engine.analysis.figures import analyse
from engine.analysis.mistakes import mistakes_by_square
from engine.analysis.pool_values import PoolValues
from engine.analysis.validation import board_warnings
from engine.board import Board
from engine.problems import BoardError
from engine.rules import Rules

RANDOM = "random"
# The first square of the last two rows.
HOME_STRETCH = 81

# A tactical board has this many snakes, and as many ladders. More are hard to read on a phone.
_OF_EACH = 8
_MOST_CROSSINGS = 4
# The furthest throw is a real mistake on at least this share of turns,
_MISTAKE_SHARE = 0.18
# and this many times a run in the home stretch. With no jumps there, it is about 0.1.
_LATE_MISTAKES = 0.3
# Always taking the furthest throw costs at least this many turns against par.
_THINKING_SAVES = 2

# The lower and the upper square of a jump.
_Span = tuple[int, int]


def random_board(seed: int | str) -> Board:
    """Six snakes and six ladders, anywhere."""
    random = Random(seed)
    while True:
        spans = _random_spans(random, 12)
        if _plays_well(board := _board(spans[:6], spans[6:])):
            return board


def tactical_board(seed: str) -> Board:
    """A board for a race, on which it pays to think from the first row to the last."""
    return next(
        board
        for board in _tidy_boards(Random(seed))
        if _plays_well(board) and _pays_to_think(board)
    )


def _tidy_boards(random: Random) -> Iterator[Board]:
    """Solving a board is slow, so all that can be told from its layout is checked first."""
    while True:
        spans = _random_spans(random, 2 * _OF_EACH)
        snakes, ladders = spans[:_OF_EACH], spans[_OF_EACH:]
        if (
            any(foot >= HOME_STRETCH for foot, _ in ladders)
            and any(head >= HOME_STRETCH for _, head in snakes)
            and _are_spread(spans)
            and sum(_cross(*pair) for pair in combinations(spans, 2)) <= _MOST_CROSSINGS
        ):
            yield _board(snakes, ladders)


def _plays_well(board: Board) -> bool:
    try:
        return 20 <= analyse(board).expected_rolls <= 50 and not board_warnings(board)
    except BoardError:
        return False


def _pays_to_think(board: Board) -> bool:
    values = PoolValues(board, Rules())
    mistakes = mistakes_by_square(values)
    return bool(
        mistakes.sum() / values.par >= _MISTAKE_SHARE
        and mistakes[HOME_STRETCH:].sum() >= _LATE_MISTAKES
        and values.turns_taking_the_furthest() - values.par >= _THINKING_SAVES
    )


def _are_spread(spans: list[_Span]) -> bool:
    """No quarter of the board has over 10 of the 32 ends, and each band of two rows has 4 to 8."""
    ends = [square for span in spans for square in span]
    quarters = Counter((square > 50, _column(square) > 4) for square in ends)
    bands = Counter(_row(square) // 2 for square in ends)
    return max(quarters.values()) <= 10 and all(4 <= bands[band] <= 8 for band in range(5))


def _cross(one: _Span, other: _Span) -> bool:
    """Whether straight lines between their ends would touch."""
    rows = range(max(_row(one[0]), _row(other[0])), min(_row(one[1]), _row(other[1])) + 1)
    gaps = [_column_at(one, row) - _column_at(other, row) for row in rows]
    return bool(gaps) and min(gaps) <= 0 <= max(gaps)


def _column_at(span: _Span, row: int) -> float:
    low, high = span
    sideways = (_column(high) - _column(low)) * (row - _row(low)) / (_row(high) - _row(low))
    return _column(low) + sideways


def _board(snakes: list[_Span], ladders: list[_Span]) -> Board:
    return Board.of(
        name=RANDOM, snakes={head: tail for tail, head in snakes}, ladders=dict(ladders)
    )


def _random_spans(random: Random, count: int) -> list[_Span]:
    """Pairs of squares for jumps. No square is used twice, so no jumps chain."""
    free = list(range(2, 100))
    spans: list[_Span] = []
    while len(spans) < count:
        # `random.sample` would draw the same two squares, in twice the time.
        one = other = random.choice(free)
        while other == one:
            other = random.choice(free)
        if span := _span_between(one, other):
            spans.append(span)
            free.remove(one)
            free.remove(other)
    return spans


@cache
def _span_between(one: int, other: int) -> _Span | None:
    """A pair is 1 to 4 rows and at most 3 columns apart, which looks good when drawn."""
    low, high = sorted((one, other))
    fits = 1 <= _row(high) - _row(low) <= 4 and abs(_column(high) - _column(low)) <= 3
    return (low, high) if fits else None


def _row(square: int) -> int:
    return (square - 1) // 10


def _column(square: int) -> int:
    row, along = divmod(square - 1, 10)
    return 9 - along if row % 2 else along
