"""What a board is like to play."""

from dataclasses import dataclass
from functools import lru_cache

from engine import paths
from engine.analysis import chain
from engine.analysis.choice_values import transitions_in_play
from engine.analysis.validation import check_board
from engine.board import Board
from engine.rules import MAX_PLAYERS, MIN_PLAYERS, Rules


@dataclass(frozen=True)
class Figures:
    """For one player from square 0, leaving out bumps, power-ups and the choice of throws.

    `shortest_path` has the square after each roll of a quickest win, `shortest_rolls` its totals.
    """

    min_rolls: int
    shortest_path: tuple[int, ...]
    shortest_rolls: tuple[int, ...]
    expected_rolls: float
    median_rolls: int


@lru_cache(maxsize=128)
def analyse(board: Board, rules: Rules | None = None) -> Figures:
    """Raises `BoardError` for a board that cannot be played by these rules."""
    rules = rules or Rules()
    check_board(board, rules)
    ways = paths.quickest_ways(board, rules)
    path = [board.size]
    while before := ways[path[0]][0]:
        path.insert(0, before)
    return Figures(
        min_rolls=len(path),
        shortest_path=tuple(path),
        shortest_rolls=tuple(ways[square][1] for square in path),
        expected_rolls=chain.expected_rolls(board, rules),
        median_rolls=sum(
            left > 0.5 + 1e-12 for left in chain.unfinished(*chain.transitions(board, rules))
        ),
    )


@lru_cache(maxsize=128)
def game_lengths(board: Board, rules: Rules) -> tuple[int, ...]:
    """About how many rolls a whole game takes, for 2, 3... players. For a checked board."""
    left = chain.unfinished(*transitions_in_play(board, rules))
    return tuple(
        round(players * sum(chance**players for chance in left))
        for players in range(MIN_PLAYERS, MAX_PLAYERS + 1)
    )
