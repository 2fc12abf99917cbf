"""The game's choices, made for computer players and for players who are away."""

from enum import StrEnum

from engine import events
from engine.analysis.best_play import BestPlay
from engine.commands import Roll
from engine.game import Game, next_dice, try_move, try_pick
from engine.house_rules import distinct_throws


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


def computer_roll(game: Game, level: Level, best_play: BestPlay | None) -> Roll:
    """Levels differ only where there are throws to choose from."""
    if game.throws and level is Level.EASY:
        higher = max(range(len(game.throws)), key=lambda keep: sum(game.throws[keep]))
        doubled = Roll(game.current.id, True, higher)
        can_double = any(roll.double for roll in game.allowed_rolls)
        spent = can_double and events.DoubleSpent(doubled.player) in try_pick(game, doubled).events
        return doubled if spent else Roll(game.current.id, keep=higher)
    if game.throws and level is Level.HARD and best_play:
        return best_play.best(game)
    return sensible_roll(game)


def sensible_roll(game: Game) -> Roll:
    """Keep the throw that ends furthest. Spend a Double where it leads further on average."""
    if game.throws:
        moves = {roll: try_pick(game, roll) for roll in game.allowed_rolls}
        return max(moves, key=lambda roll: (moves[roll].square, moves[roll].again))
    if len(rolls := game.allowed_rolls) < 2:
        return Roll(game.current.id)
    return max(rolls, key=lambda roll: _reach(game, roll))


def _reach(game: Game, roll: Roll) -> float:
    throws = distinct_throws(game.rules, next_dice(game))
    return sum(
        try_move(game, faces, roll.double, trial=True).square * chance for faces, chance in throws
    )
