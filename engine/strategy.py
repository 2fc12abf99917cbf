"""The game's one choice, made for computer players and for players who are away."""

from engine.commands import Roll
from engine.game import Game, next_dice, try_move
from engine.house_rules import distinct_throws


def sensible_roll(game: Game) -> Roll:
    """Spend a Double where it leads further on average, snakes and ladders counted."""
    if len(rolls := game.allowed_rolls) < 2:
        return Roll(game.current.id)
    return max(rolls, key=lambda roll: _reach(game, roll))


def _reach(game: Game, roll: Roll) -> float:
    throws = distinct_throws(game.rules, next_dice(game))
    return sum(
        try_move(game, faces, roll.double, trial=True).square * chance for faces, chance in throws
    )
