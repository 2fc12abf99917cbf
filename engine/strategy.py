"""The game's one choice, made for computer players and for players who are away."""

from engine.commands import Roll
from engine.dice import throws
from engine.game import Game, next_dice, try_move
from engine.power_ups import PowerUp


def sensible_roll(game: Game) -> Roll:
    """Spend a Double where it leads further on average, snakes and ladders counted."""
    player = game.current
    double = PowerUp.DOUBLE in player.held and _reach(game, True) > _reach(game, False)
    return Roll(player.id, double)


def _reach(game: Game, double: bool) -> float:
    return sum(
        try_move(game, faces, double).square * chance for faces, chance in throws(next_dice(game))
    )
