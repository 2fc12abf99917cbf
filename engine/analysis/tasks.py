"""How many tasks a team does in a tile race, with no rerolls. Exact, from a Markov chain."""

import math
from typing import NamedTuple

import numpy as np

from engine import paths
from engine.analysis.chain import Matrix
from engine.tiles import RULES, Track, end_of

_TAIL = 0.05  # The chance that may lie on each side of the range.


class TaskForecast(NamedTuple):
    """A team does from `low` to `high` tasks at least nine times in ten."""

    mean: float
    low: int
    high: int


def forecast(track: Track) -> TaskForecast:
    """The track must be playable. The work grows with its `expected_tasks`."""
    step = _from_task_to_task(track)
    where = step[0]
    more_than = [float(where.sum())]  # The chance of more than 0, 1, 2... tasks.
    while more_than[-1] > _TAIL:
        where = where @ step
        more_than.append(float(where.sum()))
    low = next(count for count, chance in enumerate(more_than) if chance < 1 - _TAIL)
    return TaskForecast(_mean(step), low, len(more_than) - 1)


def expected_tasks(track: Track) -> float:
    try:
        mean = _mean(_from_task_to_task(track))
    except np.linalg.LinAlgError:
        return math.inf
    # A nearly endless track is beyond floating point, and can come out negative.
    return mean if mean >= 0 else math.inf


def _mean(step: Matrix) -> float:
    return float(np.linalg.solve(np.eye(len(step)) - step, step.sum(axis=1))[0])


def _from_task_to_task(track: Track) -> Matrix:
    """For each square, the chance that a team's next task is on each other square."""
    squares, faces = track.board.size + 1, range(1, RULES.dice.highest + 1)
    rolls = np.zeros((squares, squares))
    # A stop changes the chances, but not which squares can be reached.
    for square in paths.quickest_ways(track.board, RULES).keys() - {track.board.size}:
        for face in faces:
            rolls[square, end_of(track.roll(square, face))] += 1 / len(faces)
    onto_task = rolls * [square in track.tasks for square in range(squares)]
    return np.linalg.solve(np.eye(squares) - (rolls - onto_task), onto_task).astype(np.float64)
