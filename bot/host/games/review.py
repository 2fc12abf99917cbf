"""Judges each pick against best play."""

from engine import Game, Roll
from engine.analysis.best_play import BestPlay
from engine.game import try_pick
from storage.model.seats import Review, Slip

_SLIPS_KEPT = 3


def with_pick(review: Review, game: Game, roll: Roll, best_play: BestPlay, own: bool) -> Review:
    """The review with one more roll added.

    `own` is False if the bot picked for a late player. That adds to turns lost and luck, but is not
    counted as a pick.
    """
    best, lost, luck = best_play.judge(game, roll)
    slips, real = review.costliest, own and len(game.allowed_rolls) > 1
    if own and lost:
        kept, better = try_pick(game, roll), try_pick(game, best)
        turn, square = game.current.turns + (not game.on_bonus), game.current.square
        slip = Slip(turn, square, kept.faces, kept.square, better.faces, better.square, lost)
        slips = tuple(sorted((*slips, slip), key=lambda each: -each.turns_lost)[:_SLIPS_KEPT])
    return Review(
        review.picks + real,
        review.best_picks + (real and not lost),
        review.turns_lost + lost,
        review.luck + luck,
        slips,
    )
