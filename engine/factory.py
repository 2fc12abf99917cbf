"""Builds a game from its settings."""

from engine.analysis.figures import analyse
from engine.board import Board
from engine.game import Game
from engine.power_ups import place_power_ups
from engine.presets import preset
from engine.rules import Rules


def new_game(board: Board | None = None, rules: Rules | None = None) -> Game:
    """An empty lobby. Raises `BoardError` if this board cannot be played by these rules."""
    board, rules = board or preset("classic"), rules or Rules()
    analyse(board, rules)
    return Game(board, rules, place_power_ups(board) if rules.power_ups else ())
