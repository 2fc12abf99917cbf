"""The throws on offer, and the review of a player's picks, in words."""

from collections.abc import Iterator

from bot.text.events import dice, symbol
from bot.text.language import N_, _, ngettext
from engine import Game, Roll, events
from engine.game import try_pick
from engine.strategy import Level
from storage.model.seats import Review

_LEVELS = {Level.EASY: N_("easy"), Level.NORMAL: N_("normal"), Level.HARD: N_("hard")}


def label(game: Game, roll: Roll) -> str:
    """A pick's label, such as "5 → 🪜 84".

    It shows the throw, the last jump or bounce on the way, any Shield or bump, and the end square.
    """
    move = try_pick(game, roll, trial=False)
    met = [e for e in move.events if isinstance(e, events.Hop) and e.player == roll.player][1:]
    also = [e for e in move.events if isinstance(e, events.ShieldSpent | events.PlayerBumped)]
    marks = dict.fromkeys(map(symbol, [*met[-1:], *also]))
    times = " ×2" if roll.double else ""
    return " ".join([f"{dice(move.faces)}{times} →", *marks, str(move.square)])


def level(chosen: Level) -> str:
    return _(_LEVELS[chosen])


def review_line(review: Review) -> str:
    return _(
        "best picks {best}/{picks} · turns lost {lost} · luck {luck}",
        best=review.best_picks,
        picks=review.picks,
        lost=f"{review.turns_lost:.1f}",
        luck=f"{round(review.luck, 1) + 0:+.1f}",
    )


def review_lines(review: Review) -> Iterator[str]:
    yield f"**{review_line(review)}**"
    yield ""
    for slip in review.costliest:
        yield _(
            "Turn {turn}, on {square}: you kept {kept} → {end}, which lost {lost} turns. "
            "Better was {best} → {best_end}.",
            turn=slip.turn,
            square=slip.square,
            kept=dice(slip.kept),
            end=slip.end,
            lost=f"{slip.turns_lost:.1f}" if slip.turns_lost >= 0.05 else "<0.1",
            best=dice(slip.best),
            best_end=slip.best_end,
        )
    if not review.picks:
        yield _("You made no pick in this game.")
    elif not review.costliest:
        yield ngettext(
            "Your {count} pick was the best.",
            "All {count} of your picks were the best.",
            review.picks,
        )
    yield ""
    yield _("Luck is how many turns your throws saved, against average ones.")
