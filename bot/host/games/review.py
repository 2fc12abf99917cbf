"""Judges each pick against best play."""

from engine import Game, Roll
from engine.analysis.best_play import BestPlay, Values
from engine.analysis.lessons import lesson, marks
from engine.game import Pick, pick_of
from engine.run import MAX_TURNS
from storage.model.seats import Review, Slip

_SLIPS_KEPT = 3


def with_pick(review: Review, game: Game, roll: Roll, best_play: BestPlay, own: bool) -> Review:
    """The review with one more roll added.

    `own` is False if the bot picked for a late player. That adds to turns lost and luck, but is not
    counted as a pick.
    """
    best, lost, luck, stake = best_play.judge(game, roll)
    slips, weak, real = review.costliest, review.weak_turns, own and len(game.picks) > 1
    if own and lost:
        weak = (*weak, _turn(game))[:MAX_TURNS]
        # A lesson takes some work, so none is made for a slip that would not be kept.
        if len(slips) < _SLIPS_KEPT or lost > slips[-1].turns_lost:
            slip = _slip(game, pick_of(game, roll), best, lost, best_play.values)
            slips = tuple(sorted((*slips, slip), key=lambda each: -each.turns_lost)[:_SLIPS_KEPT])
    return Review(
        review.picks + real,
        review.best_picks + (real and not lost),
        review.turns_lost + lost,
        review.luck + luck,
        slips,
        weak,
        None if review.picks and review.stakes is None else (review.stakes or 0) + stake * own,
    )


def _turn(game: Game) -> int:
    return game.current.turns + (not game.on_bonus)


def _slip(game: Game, kept: Pick, best: Pick, lost: float, values: Values) -> Slip:
    return Slip(
        turn=_turn(game),
        square=game.current.square,
        kept=kept.faces,
        end=kept.end,
        best=best.faces,
        best_end=best.end,
        turns_lost=lost,
        marks=marks(game, kept),
        best_marks=marks(game, best),
        lesson=lesson(game, kept, best, values),
    )
