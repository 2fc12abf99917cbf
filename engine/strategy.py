"""The game's choices, made for computer players and for players who are away."""

from enum import StrEnum

from engine import events
from engine.analysis.best_play import BestPlay
from engine.analysis.duel import Duel
from engine.commands import Roll
from engine.game import Game, next_dice, try_move
from engine.house_rules import distinct_throws


class Level(StrEnum):
    EASY = "easy"
    NORMAL = "normal"
    HARD = "hard"


def computer_roll(
    game: Game, level: Level, best_play: BestPlay | None, duel: Duel | None = None
) -> Roll:
    """Levels differ only where there are throws to pick from. With a `duel`, `hard` is perfect."""
    if duel and level is Level.HARD:
        return duel.best(game).roll
    if game.throws and level is Level.EASY:
        higher = max(range(len(game.throws)), key=lambda keep: sum(game.throws[keep]))
        spends = any(roll.double for roll in game.allowed_rolls) and (
            events.DoubleSpent(game.current.id) in try_move(game, game.throws[higher], True).events
        )
        return Roll(game.current.id, spends, higher)
    if game.throws and level is Level.HARD and best_play:
        return best_play.strongest(game).roll
    return sensible_roll(game)


def sensible_roll(game: Game) -> Roll:
    """Take the throw that ends furthest, and of two such the lower. Spend a Double where it leads
    further on average."""
    if picks := game.picks:
        return max(picks, key=lambda p: (p.end, p.again, not p.roll.double, -sum(p.faces))).roll
    if len(rolls := game.allowed_rolls) < 2:
        return Roll(game.current.id)
    return max(rolls, key=lambda roll: _reach(game, roll))


def _reach(game: Game, roll: Roll) -> float:
    throws = distinct_throws(game.rules, next_dice(game))
    return sum(
        try_move(game, faces, roll.double, trial=True).square * chance for faces, chance in throws
    )
