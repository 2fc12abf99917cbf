"""Plays a game on from a pick, many times and with best play, to see which jumps it leads to.

The dice are seeded, so a position always gives the same figures. A chance is good to about 0.04.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from engine.analysis.best_play import Values
from engine.analysis.chain import Matrix
from engine.analysis.choice_values import ChoiceValues
from engine.analysis.duel import Duel
from engine.analysis.pool_values import PoolValues
from engine.game import Game, Pick
from engine.rules import Finish

_GAMES = 500
_MOST_MOVES = 40  # For each player. What comes later hardly depends on the pick.
_OTHER_TWO = np.array([[1, 0, 0], [2, 2, 1]])

_Numbers = NDArray[np.intp]


class _Moves(NamedTuple):
    """One move in each of the games still going. `worth` values other ends for those moves."""

    games: _Numbers
    aimed_at: _Numbers  # The square plus the throw, which may be past the last square.
    ends: _Numbers
    worth: Callable[[_Numbers], Matrix]


class Futures:
    """What follows each of two picks. Figures come in pairs, in the order of the picks.

    Side 0 is the player who picks, and side 1 is the rival in a duel. The pick itself is move 0,
    and each side's next move is its move 1.
    """

    def __init__(self, game: Game, picks: tuple[Pick, Pick], values: Values | Duel) -> None:
        if isinstance(values, ChoiceValues):
            played = _with_choice(game, picks, values)
        else:
            assert isinstance(values, PoolValues | Duel)
            played = _with_pool(game, picks, values)
        self.sides, size = 2 if isinstance(values, Duel) else 1, game.board.size
        # For each side, square and game: the move that first took its jump, or that finished.
        self._first = np.full((self.sides, size + 1, 2 * _GAMES), np.iinfo(np.int8).max, np.int8)
        # For each side, square and pick: what its jump is worth to that side, on average.
        self.gains = np.zeros((self.sides, size + 1, 2))
        landings, leads_to = _landings(game)
        for number, moves in enumerate(islice(played, self.sides * _MOST_MOVES)):
            side, move = number % self.sides, (number + self.sides - 1) // self.sides
            landed, first = landings[moves.aimed_at], self._first[side]
            jumped = (landed != moves.ends) & (leads_to[landed] == moves.ends)
            gains = (moves.worth(moves.ends) - moves.worth(landed))[jumped] / _GAMES
            squares, games = landed[jumped], moves.games[jumped]
            np.add.at(self.gains[side], (squares, games // _GAMES), gains)
            first[squares, games] = np.minimum(first[squares, games], move)
            first[size, moves.games[moves.ends == size]] = move

    def chances(
        self, side: int, squares: Iterable[int], within: int = _MOST_MOVES
    ) -> tuple[float, float]:
        """Of taking a jump that starts on one of these squares. The last square is the finish."""
        reached = self._first[side, list(squares)].min(axis=0) <= within
        one, other = np.count_nonzero(reached.reshape(2, _GAMES), axis=1) / _GAMES
        return float(one), float(other)


def _landings(game: Game) -> tuple[_Numbers, _Numbers]:
    """Where a walk aimed at each square stops before any jump, and where each square leads."""
    board = game.board
    landings = np.arange(board.size + game.rules.dice.highest + 1)
    if game.rules.finish is Finish.BOUNCE:
        landings = board.size - np.abs(board.size - landings)
    leads_to = np.arange(board.size + 1)
    for jump in board.jumps:
        leads_to[jump.start] = board.chain_end(jump.start)
    return landings.clip(0, board.size), leads_to


def _with_pool(game: Game, picks: tuple[Pick, Pick], values: PoolValues | Duel) -> Iterator[_Moves]:
    dice, is_duel = np.random.default_rng(0), isinstance(values, Duel)
    totals, limits = np.array([*values.kind_of]), np.cumsum(values.throw_chances)[:-1]
    games = np.arange(2 * _GAMES)
    squares = np.full_like(games, game.current.square)
    rivals = np.full_like(games, game.players[1 - game.turn].square if is_duel else 0)
    kinds = [[values.kind_of[sum(faces)] for faces in (pick.faces, *pick.left)] for pick in picks]
    throws, taken = np.repeat(kinds, _GAMES, axis=0).T, np.zeros_like(games)
    while True:
        each = np.arange(len(games))
        kind, left = throws[taken, each], throws[_OTHER_TWO[:, taken], each]
        ends = values.ends[squares, kind]
        yield _Moves(games, squares + totals[kind], ends, partial(_worth, values, rivals, left))
        going = np.flatnonzero(ends < game.board.size)
        if not len(going):
            return
        games, squares, rivals = games[going], ends[going], rivals[going]
        if is_duel:
            squares, rivals = rivals, squares
        # Both picks get the same dice, so that luck hardly shows in the difference between them.
        new = limits.searchsorted(dice.random(_GAMES))[games % _GAMES]
        throws = np.vstack([left[:, going], new])
        taken = _worth(values, rivals, throws[_OTHER_TWO], values.ends[squares, throws]).argmax(0)


def _worth(values: PoolValues | Duel, rivals: _Numbers, left: _Numbers, ends: _Numbers) -> Matrix:
    """Higher for a move that is better for whoever made it."""
    worth: Matrix = (
        1 - values.chances[rivals, ends, values.pairs[left[0], left[1]]]
        if isinstance(values, Duel)
        else -values.turns[ends, left[0], left[1]]
    )
    return worth


def _with_choice(game: Game, picks: tuple[Pick, Pick], values: ChoiceValues) -> Iterator[_Moves]:
    dice, games = np.random.default_rng(0), np.arange(2 * _GAMES)
    aimed_at = np.repeat([game.current.square + sum(pick.faces) for pick in picks], _GAMES)
    ends = np.repeat([pick.end for pick in picks], _GAMES)
    while True:
        yield _Moves(games, aimed_at, ends, lambda squares: -values.turns[squares])
        going = ends < game.board.size
        if not going.any():
            return
        games, squares = games[going], ends[going]
        totals, ends = values.moves(squares, dice.random(_GAMES)[games % _GAMES])
        aimed_at = squares + totals
