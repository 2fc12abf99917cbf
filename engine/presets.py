"""The boards that come with the game."""

from dataclasses import replace

from engine.board import Board
from engine.random_boards import RANDOM, random_board, tactical_board

DAILY = "daily"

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
        return random_board(seed)
    if name not in _BY_NAME:
        raise ValueError(f"No board is called {name[:40]!r}. Try {', '.join(PRESET_NAMES)}.")
    return _BY_NAME[name]


def is_fixed_preset(board: Board) -> bool:
    """True for every preset but `random`."""
    return _BY_NAME.get(board.name) == board


def daily_board(day: int) -> Board:
    """It is the same everywhere on one day."""
    return replace(tactical_board(f"{DAILY}:{day}"), name=DAILY)
