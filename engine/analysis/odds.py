"""Each player's exact chance to win. It exists only while players cannot affect each other."""

import numpy as np

from engine.analysis.choice_values import transitions_in_play
from engine.board import Board
from engine.events import PlayerId
from engine.game import Game
from engine.house_rules import house_rules
from engine.rules import MAX_ROLLS, MIN_PLAYERS, Rules

# Turns are counted until a player's chance of being unfinished is below this. A game only goes on
# if at least two players are unfinished, so the error in the odds is below its square.
_NEGLIGIBLE = 1e-5
_MOST_TURNS = MAX_ROLLS // MIN_PLAYERS


def has_exact_odds(rules: Rules) -> bool:
    return all(piece.exact_odds for piece in house_rules(rules))


class Odds:
    """Slow to prepare for a board, then quick for any position on it."""

    def __init__(self, board: Board, rules: Rules) -> None:
        passes, goes_on = transitions_in_play(board, rules)
        whole_turn = np.linalg.solve(np.eye(board.size) - goes_on, passes)
        left = [np.ones(board.size)]
        while left[-1].max() > _NEGLIGIBLE and len(left) <= _MOST_TURNS:
            left.append(whole_turn @ left[-1])
        # [square, n]: the chance of not having finished after n more turns.
        self._unfinished = np.array(left).T.copy()

    @property
    def nbytes(self) -> int:
        return self._unfinished.nbytes

    def chances(self, game: Game) -> dict[PlayerId, float]:
        """For a started game on the board and rules that were prepared."""
        if game.winner is not None:
            return {player.id: float(player.id == game.winner) for player in game.players}
        order = game.players[game.turn :] + game.players[: game.turn]
        rows = self._unfinished[[player.square for player in order]]
        before, after = rows[:, :-1], rows[:, 1:]
        # A player wins in a round if they finish in it, those who roll before them have not
        # finished by the end of it, and those who roll after them had not by the round before.
        wins = before - after
        wins[1:] *= np.cumprod(after[:-1], axis=0)
        wins[:-1] *= np.cumprod(before[:0:-1], axis=0)[::-1]
        return dict(zip((player.id for player in order), wins.sum(axis=1).tolist(), strict=True))
