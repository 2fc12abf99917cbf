"""The boards that come with the game."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from random import Random

from engine.analysis.figures import analyse
from engine.analysis.pool_values import PoolValues
from engine.analysis.validation import board_warnings
from engine.board import Board
from engine.problems import BoardError
from engine.rules import Rules

RANDOM, DAILY = "random", "daily"
# On a daily board, always taking the furthest throw costs at least this many turns against par.
_THINKING_SAVES = 2
_Spans = list[tuple[int, int]]

_BOARDS = (
    Board.of(
        name="classic",
        snakes={16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78},
        ladders={1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100},
    ),
    Board.of(25, name="kids", snakes={14: 7, 19: 3, 22: 12}, ladders={2: 10, 8: 16, 15: 23}),
    Board.of(
        name="gentle",
        snakes={48: 11, 62: 19},
        ladders={4: 56, 9: 45, 12: 51, 21: 82, 28: 76, 33: 68, 43: 77, 55: 89, 71: 92},
    ),
    Board.of(
        name="steep",
        snakes={36: 6, 48: 11, 62: 19, 88: 24, 95: 56, 97: 3},
        ladders={4: 56, 12: 51, 21: 82, 28: 76, 43: 77, 71: 92},
    ),
    # Two chains: the trampoline on 25 throws onto a ladder, the crocodile on 76 feeds a snake.
    Board.of(
        name="jungle",
        snakes={32: 10, 44: 16, 63: 40, 74: 47, 92: 70, 97: 78},
        ladders={3: 22, 28: 53, 38: 58, 50: 69, 66: 86},
        crocodiles=(14, 56, 76, 90),
        trampolines=(6, 25, 42, 81),
    ),
)
_BY_NAME = {board.name: board for board in _BOARDS}
PRESET_NAMES = (*_BY_NAME, RANDOM)


def preset(name: str, seed: int | str | None = None) -> Board:
    """A built-in board. `random` needs a seed, and is the same for the same seed."""
    if name == RANDOM:
        if seed is None:
            raise ValueError("The random board needs a seed.")
        return _random_board(Random(seed))
    if name not in _BY_NAME:
        raise ValueError(f"No board is called {name[:40]!r}. Try {', '.join(PRESET_NAMES)}.")
    return _BY_NAME[name]


def is_fixed_preset(board: Board) -> bool:
    """True for every preset but `random`."""
    return _BY_NAME.get(board.name) == board


def daily_board(day: int) -> Board:
    """A random board with its jumps spread out, on which it pays to think. It is the same
    everywhere on one day."""
    random = Random(f"{DAILY}:{day}")
    while True:
        board = _random_board(random, _are_spread)
        values = PoolValues(board, Rules())
        if values.turns_taking_the_furthest() - values.par >= _THINKING_SAVES:
            return replace(board, name=DAILY)


def _are_spread(spans: _Spans) -> bool:
    """Whether the 24 ends of the jumps are spread evenly over the board.

    No quarter may have more than 7, and each band of two rows must have 3 to 6.
    """
    ends = [square for span in spans for square in span]
    quarters = Counter((square > 50, _column(square) > 4) for square in ends)
    bands = Counter((square - 1) // 20 for square in ends)
    return max(quarters.values()) <= 7 and all(3 <= bands[band] <= 6 for band in range(5))


def _random_board(random: Random, suits: Callable[[_Spans], bool] = bool) -> Board:
    while True:
        if not suits(spans := _random_spans(random, 12)):
            continue
        board = Board.of(
            name=RANDOM, snakes={high: low for low, high in spans[:6]}, ladders=dict(spans[6:])
        )
        try:
            if 20 <= analyse(board).expected_rolls <= 50 and not board_warnings(board):
                return board
        except BoardError:
            continue


def _random_spans(random: Random, count: int) -> _Spans:
    """Pairs of squares for jumps.

    No square is used twice, so no jumps chain. Each pair is 1 to 4 rows and at most 3 columns
    apart, which looks good when drawn.
    """
    free = list(range(2, 100))
    spans: _Spans = []
    while len(spans) < count:
        low, high = sorted(random.sample(free, 2))
        if 1 <= (high - 1) // 10 - (low - 1) // 10 <= 4 and abs(_column(high) - _column(low)) <= 3:
            spans.append((low, high))
            free.remove(low)
            free.remove(high)
    return spans


def _column(square: int) -> int:
    row, along = divmod(square - 1, 10)
    return 9 - along if row % 2 else along
