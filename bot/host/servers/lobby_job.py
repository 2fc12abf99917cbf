"""The workers' job for a new lobby.

It is apart from `board_jobs` so that the worker does not load the board reader, which takes 10 MB.
"""

from engine import Board, Game, Rules, analyse, new_game
from engine.analysis.figures import game_lengths
from storage.model.match import Forecast


def set_up(board: Board, rules: Rules) -> tuple[Game, Forecast]:
    game = new_game(board, rules)
    return game, Forecast(analyse(board, rules).expected_rolls, game_lengths(board, rules))
