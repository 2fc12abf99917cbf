"""One player's progress as a Markov chain. Bumps and power-ups are left out of it."""

import math
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from engine import paths
from engine.board import Board
from engine.rules import Rules

Matrix: TypeAlias = NDArray[np.float64]
_SMALL = 0.05


def transitions(board: Board, rules: Rules) -> tuple[Matrix, Matrix]:
    """Two matrices of the chance to move from one square to another, without the last square.

    The first has the moves that end the turn, and the second those that earn another roll. The
    row of a square that nobody can reach stays empty. Otherwise a trap there, though it harms no
    game, would make the equations unsolvable.
    """
    chances = np.zeros((2, board.size, board.size))
    table = paths.exits(board, rules)
    for square in paths.quickest_ways(board, rules).keys() - {board.size}:
        for way in table[square]:
            if way.end < board.size:
                chances[int(way.again), square, way.end] += way.chance
    return chances[0], chances[1]


def expected_rolls(board: Board, rules: Rules) -> float:
    passes, goes_on = transitions(board, rules)
    try:
        rolls = np.linalg.solve(np.eye(board.size) - passes - goes_on, np.ones(board.size))
    except np.linalg.LinAlgError:
        return math.inf
    # A nearly endless board is beyond floating point, and can come out negative.
    return float(rolls[0]) if rolls[0] > 0 else math.inf


def unfinished(passes: Matrix, goes_on: Matrix) -> list[float]:
    """The chance of not having finished after 0, 1, 2... rolls, until it is small."""
    step = passes + goes_on
    where = np.zeros(len(step))
    where[0] = 1
    chances = [1.0]
    while chances[-1] > _SMALL:
        where = where @ step
        chances.append(float(where.sum()))
    return chances
