"""With `choice`: what each square is worth to a lone player who always keeps the best throw.

A square's value is the turns that they still need, on average. Bumps and power-ups are left out.
"""

import numpy as np
from numpy.typing import NDArray

from engine import paths
from engine.analysis.chain import Matrix, transitions
from engine.board import Board
from engine.game import Game, Pick
from engine.house_rules import offer_of
from engine.offers import Choice
from engine.rules import Rules

# The value of a square that has no way to the end. Only unreachable squares lead to one.
TRAP = 1e6
_MOST_ROUNDS = 100

_Numbers = NDArray[np.intp]


class ChoiceValues:
    """Found by policy iteration: rank the throws by the values, solve for the values, repeat."""

    def __init__(self, board: Board, rules: Rules) -> None:
        table, size = paths.exits(board, rules), board.size
        # A Double or a Shield can end a move where no plain roll does.
        squares = set(range(size) if rules.power_ups else paths.quickest_ways(board, rules))
        known = sorted(squares - paths.dead_ends(board, rules) - {size})
        ways = np.zeros((size, max(map(len, table)), 4))
        for square, exits in enumerate(table):
            ways[square, : len(exits)] = [(w.total, w.end, w.again, w.chance) for w in exits]
        self._totals, self._ends, self._again = (ways[..., n].astype(np.intp) for n in range(3))
        self._chances, self._shown = ways[..., 3].copy(), Choice.shown
        self._known = np.isin(np.arange(size), known)
        self._values = np.arange(size, -1, -1, dtype=np.float64)
        for _ in range(_MOST_ROUNDS):
            passes, goes_on = self.transitions()
            turns = np.full(size, TRAP)
            turns[known] = 1 - goes_on[known].sum(axis=1)
            values = np.append(np.linalg.solve(np.eye(size) - passes - goes_on, turns), 0)
            settled = np.allclose(values, self._values, rtol=1e-12, atol=0)
            self._values = values
            if settled:
                break
        order, kept = self._best_first()
        ends, again = (np.take_along_axis(each, order, 1) for each in (self._ends, self._again))
        # As `value`, but also for a square where no move ends, such as the foot of a ladder.
        self.turns: Matrix = np.append(1 + (kept * (self._values[ends] - again)).sum(axis=1), 0)
        self._order, self._limits = order, np.cumsum(kept, axis=1)

    @property
    def par(self) -> float:
        return self.value(0)

    @property
    def nbytes(self) -> int:
        return 7 * self._ends.nbytes

    def value(self, square: int) -> float:
        return float(self._values[square])

    def before(self, game: Game) -> float:
        return self.value(game.current.square)

    def after(self, pick: Pick) -> float:
        """A bonus roll counts as no turn."""
        return self.value(pick.end) - pick.again

    def against(self, game: Game, pick: Pick) -> float:
        """A pick changes nothing for the other players."""
        return self.after(pick)

    def transitions(self) -> tuple[Matrix, Matrix]:
        """As `chain.transitions`, for a player who keeps the best throw."""
        size = len(self._ends)
        order, kept = self._best_first()
        ends, again = (np.take_along_axis(each, order, 1) for each in (self._ends, self._again))
        moves = np.zeros((2, size, size + 1))
        np.add.at(moves, (again, np.arange(size)[:, None], ends), kept * self._known[:, None])
        return moves[0, :, :size], moves[1, :, :size]

    def moves(self, squares: _Numbers, draws: Matrix) -> tuple[_Numbers, _Numbers]:
        """The total that is kept on each square and where it ends, for draws between 0 and 1."""
        way = self._order[squares, (self._limits[squares] > draws[:, None]).argmax(axis=1)]
        return self._totals[squares, way], self._ends[squares, way]

    def _best_first(self) -> tuple[_Numbers, Matrix]:
        """For each square: its throws in order, and the chance that each is the one kept."""
        order = np.argsort(self._values[self._ends] - self._again, axis=1, kind="stable")
        chances = np.take_along_axis(self._chances, order, 1)
        # A throw is kept when all that are shown are this one or worse, and not all are worse.
        this_or_worse = np.cumsum(chances[:, ::-1], axis=1)[:, ::-1]
        return order, this_or_worse**self._shown - (this_or_worse - chances) ** self._shown


def transitions_in_play(board: Board, rules: Rules) -> tuple[Matrix, Matrix]:
    """For players who pick well, where there is anything to pick.

    A pool has no such chain, as it remembers throws. Its games are about as long as `choice` makes
    them, which is near enough for the estimate in a lobby.
    """
    return (
        ChoiceValues(board, rules).transitions() if offer_of(rules) else transitions(board, rules)
    )
