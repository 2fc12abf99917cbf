"""With `pool`: how many turns a lone player needs, from a square and the two throws left lying.

Only the dice and the finish count here. Every other house rule is left out.
"""

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from engine import events, paths
from engine.analysis.chain import Matrix
from engine.analysis.choice_values import TRAP
from engine.board import Board
from engine.dice import Dice, Faces, Throws, throws
from engine.game import Game, Pick, try_move
from engine.move import Move
from engine.movement import play_out
from engine.rules import Rules

_SETTLED = 1e-11
_MOST_SWEEPS = 400
_LEAP_EVERY = 10

# Takes a square and its `outcomes`. Gives, for each three throws, the value of the one taken.
_Taker = Callable[[int, Matrix], Matrix]


def kinds_of(dice: Dice) -> list[tuple[Faces, float]]:
    """A throw for each total, lowest first, and the chance of that total."""
    return sorted(throws(dice), key=lambda kind: sum(kind[0]))


def ends_of(board: Board, rules: Rules) -> NDArray[np.intp]:
    """Where each kind of throw leads, from each square but the last."""
    kinds = kinds_of(rules.dice)
    return np.array(
        [
            [play_out(Move(board, rules, faces, square, trial=True)).square for faces, _ in kinds]
            for square in range(board.size)
        ]
    )


class PoolValues:
    """`turns[square, a, b]` is for the throws of kinds `a` and `b`, one kind for each total."""

    def __init__(self, board: Board, rules: Rules) -> None:
        alone = Rules(dice=rules.dice, finish=rules.finish, pool=True)
        kinds = kinds_of(rules.dice)
        self.kind_of = {sum(faces): kind for kind, (faces, _) in enumerate(kinds)}
        self.throw_chances = np.array([chance for _, chance in kinds])
        self.ends = ends_of(board, alone)
        self._dead = paths.dead_ends(board, alone)
        self.turns = self._solve(_take_the_best)

    @property
    def par(self) -> float:
        return self._on_average(self.turns, 0)

    @property
    def nbytes(self) -> int:
        return self.turns.nbytes + self.ends.nbytes

    def turns_taking_the_furthest(self) -> float:
        return self._on_average(self._solve(self._take_the_furthest), 0)

    def value(self, square: int, lying: Throws) -> float:
        """With no throws lying, it is the average over all that could be."""
        if not lying:
            return self._on_average(self.turns, square)
        first, second = (self.kind_of[sum(faces)] for faces in lying)
        return float(self.turns[square, first, second])

    def before(self, game: Game) -> float:
        return self.value(game.current.square, game.left_over)

    def after(self, pick: Pick) -> float:
        return self.value(pick.end, pick.left)

    def against(self, game: Game, pick: Pick) -> float:
        """The turns that this pick leaves its player, less those that it leaves the next one."""
        if pick.end == game.board.size:
            return -np.inf
        rival = game.players[(game.turn + 1) % len(game.players)]
        move = try_move(game, pick.faces, pick.roll.double, trial=True)
        bumped = events.PlayerBumped(rival.id, rival.square, 0) in move.events
        square = 0 if bumped else rival.square
        if pick.again:  # The throws that are left stay with this player.
            return self.after(pick) - 1 - self.value(square, ())
        return self.value(pick.end, ()) - self.value(square, pick.left)

    def _on_average(self, values: Matrix, square: int) -> float:
        return float(self.throw_chances @ values[square] @ self.throw_chances)

    def _solve(self, take: _Taker) -> Matrix:
        """Sweeps the board from its end to its start, until the values stop changing."""
        size, kinds = self.ends.shape
        values = np.zeros((size + 1, kinds, kinds))
        values[list(self._dead)] = TRAP
        squares = [square for square in reversed(range(size)) if square not in self._dead]
        # A player can wait for many turns within one throw of the end, so those squares settle
        # most slowly. Each sweep goes over them several times.
        squares = squares[:kinds] * (kinds // 2) + squares
        last_change = np.inf
        for sweep in range(1, _MOST_SWEEPS):
            before = values.copy()
            for square in squares:
                values[square] = 1 + take(square, values[self.ends[square]]) @ self.throw_chances
            step = values - before
            if np.all(np.abs(step) <= _SETTLED * values):
                break
            # Each change is about the same fraction of the one before. Adding up that series
            # saves hundreds of sweeps on a board with many snakes.
            change = np.abs(step).sum()
            if sweep % _LEAP_EVERY == 0 and change < last_change:
                values += step * change / (last_change - change)
            last_change = change
        return values

    def _take_the_furthest(self, square: int, outcomes: Matrix) -> Matrix:
        kinds = len(self.throw_chances)
        rank = self.ends[square] * kinds - np.arange(kinds)  # Of two alike, the lower throw.
        a, b, c = rank[:, None, None], rank[None, :, None], rank[None, None, :]
        first, second, third = _taking_each(outcomes)
        return np.where((a >= b) & (a >= c), first, np.where(b >= c, second, third))


def _take_the_best(_square: int, outcomes: Matrix) -> Matrix:
    first, second, third = _taking_each(outcomes)
    return np.minimum(np.minimum(first, second), third)


def _taking_each(outcomes: Matrix) -> tuple[Matrix, Matrix, Matrix]:
    """`outcomes[t, x, y]` is the value of taking `t` and leaving `x` and `y`. Each result is
    indexed by the three throws that lie out, and takes the first, second or third of them."""
    return outcomes, outcomes.transpose(1, 0, 2), outcomes.transpose(1, 2, 0)
