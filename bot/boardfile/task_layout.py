"""Lays out a track for a plain list of tasks. Lists of the same length get the same board."""

from collections.abc import Sequence
from functools import cache
from random import Random

from engine.board import Board
from engine.tiles import Track

# Columns and rows that the picture draws with every row full, from the smallest board up.
_GRIDS = (
    *((4, 3), (4, 4), (5, 4), (5, 5), (6, 5), (6, 6), (7, 6), (7, 7), (8, 7), (8, 8), (9, 8)),
    *((10, 8), (10, 9), (10, 10), (10, 11), (10, 12), (12, 11), (12, 12), (13, 12), (14, 12)),
    *((15, 12), (14, 14), (15, 14), (15, 15), (16, 15), (16, 16), (17, 16), (18, 16), (20, 15)),
    *((20, 16), (20, 17), (20, 18), (20, 19), (20, 20)),
)
_CANDIDATES = 30  # How many places are tried for each jump.
MAX_LISTED = 360  # The largest board's 400 squares, less the 40 that start a jump.


def lay_out(tasks: Sequence[str]) -> Track:
    """The tasks keep their order and end on the last square. Spare squares are spread evenly."""
    columns, rows = next((c, r) for c, r in _GRIDS if c * r - _jump_count(c * r) >= len(tasks))
    board = _board(columns, rows)
    free = [square for square in range(1, board.size + 1) if not board.starts_jump(square)]
    places = (free[(count * len(free) - 1) // len(tasks)] for count in range(1, len(tasks) + 1))
    return Track(board, dict(zip(places, tasks, strict=True)))


def _jump_count(size: int) -> int:
    """Half are snakes and half ladders. A large board has fewer for its size, to stay readable."""
    return 2 * min(size // 10, size // 25 + 4)


@cache
def _board(columns: int, rows: int) -> Board:
    """Each jump takes the place, out of a few, that is furthest from the jumps before it."""
    size = columns * rows
    random = Random(size)
    free = list(range(2, size))
    drawn: list[complex] = []
    spans = []
    count = _jump_count(size)
    # In rows. Longer jumps would leave a race mostly to luck.
    longest = min(rows // 2, 2 if rows < 10 else 3)
    for index in range(count):
        # The long jumps go first, while there is room for them.
        rise = 1 + longest * (count - 1 - index) // count
        candidates = [
            (low, high)
            for low in free
            for high in range(low + 3, min(size, low + (rise + 1) * columns))
            if (way := _centre(high, columns) - _centre(low, columns)).imag == rise
            and abs(way.real) == (rise + 1) // 2
            and high in free
        ]
        low, high = max(
            random.choices(candidates, k=_CANDIDATES),
            key=lambda span: min(
                (abs(point - other) for point in _points(span, columns) for other in drawn),
                default=0,
            ),
        )
        spans.append((low, high))
        drawn += _points((low, high), columns)
        free = [square for square in free if square not in (low, high)]
    # Snakes and ladders take turns up the board, so that no stretch has only one kind.
    spans.sort(key=sum)
    return Board.of(size, ladders=dict(spans[::2]), snakes={high: low for low, high in spans[1::2]})


def _centre(square: int, columns: int) -> complex:
    row, along = divmod(square - 1, columns)
    return complex(columns - 1 - along if row % 2 else along, row)


def _points(span: tuple[int, int], columns: int) -> list[complex]:
    """Five points along a jump."""
    low, high = (_centre(square, columns) for square in span)
    return [low + (high - low) * step / 4 for step in range(5)]
