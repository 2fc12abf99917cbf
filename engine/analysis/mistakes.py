"""With `pool`: how often it is a mistake to take the throw that ends furthest."""

import numpy as np

from engine.analysis.chain import Matrix
from engine.analysis.pool_values import PoolValues

# A pick is a real mistake if it loses at least this many turns.
REAL_MISTAKE = 0.25
_STILL_RUNNING = 1e-4
_MOST_TURNS = 200


def mistakes_by_square(values: PoolValues) -> Matrix:
    """For each square, the turns of one run that start there with the furthest throw a real
    mistake. It is the average for a run of best play, so the sum over par is their share."""
    size, kinds = values.ends.shape
    # Each array is indexed by which throw is taken, the square, and the three throws that lie out.
    square, a, b, c = np.indices((size, kinds, kinds, kinds))
    taken, left = np.array([a, b, c]), (np.array([b, a, a]), np.array([c, c, b]))
    ends = values.ends[square, taken]
    after = np.ravel_multi_index((ends, *left), values.turns.shape)
    turns = values.turns.ravel()[after]
    furthest = (ends * kinds - taken).argmax(axis=0)  # Of two alike, the lower throw.
    is_mistake = np.choose(furthest, turns) - turns.min(axis=0) >= REAL_MISTAKE
    after_the_best = np.choose(turns.argmin(axis=0), after)

    runs: Matrix = np.zeros(values.turns.shape)
    runs[0] = np.outer(values.throw_chances, values.throw_chances)
    met = np.zeros(is_mistake.shape)
    for _ in range(_MOST_TURNS):
        dealt = runs[:size, :, :, None] * values.throw_chances
        if dealt.sum() < _STILL_RUNNING:
            break
        met += dealt
        moved = np.bincount(after_the_best.ravel(), weights=dealt.ravel(), minlength=runs.size)
        runs = moved.astype(float).reshape(runs.shape)
    mistakes: Matrix = (met * is_mistake).sum(axis=(1, 2, 3))
    return mistakes
