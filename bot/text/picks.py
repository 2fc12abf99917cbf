"""The throws on offer, in words."""

from collections.abc import Iterable, Iterator

from bot.text.events import POWER_UP_SYMBOLS, both, dice, symbol
from bot.text.language import N_, _
from engine import Game, PowerUp, events
from engine.analysis.lessons import marks
from engine.dice import Faces
from engine.game import Pick, try_move
from engine.strategy import Level

_LEVELS = {Level.EASY: N_("easy"), Level.NORMAL: N_("normal"), Level.HARD: N_("hard")}


def label(game: Game, pick: Pick) -> str:
    """Such as "5 → 🪜 84": the throw, the last jump or bounce, any Shield or bump, and the end.

    A power-up that it collects comes last, as in "3 → 35 +⚡".
    """
    words = way(pick.faces, marks(game, pick), pick.end, pick.roll.double)
    return " ".join([words, *(f"+{POWER_UP_SYMBOLS[each]}" for each in collected(game, pick))])


def collected(game: Game, pick: Pick) -> list[PowerUp]:
    happened = try_move(game, pick.faces, pick.roll.double).events
    return [event.power_up for event in happened if isinstance(event, events.PowerUpCollected)]


def way(faces: Faces, met: Iterable[str], end: int, double: bool = False) -> str:
    """`met` has names of events."""
    symbols = (symbol(getattr(events, name)) for name in met)
    return " ".join([f"{dice(faces)}{' ×2' if double else ''} →", *symbols, str(end)])


def lying_out(game: Game) -> Iterator[str]:
    """Says which throw is new, where others were left from the last roll."""
    if game.left_over:
        yield "🎲 " + _(
            "Left over: {old} · New: **{new}**",
            old=both(game.left_over),
            new=dice(game.new_throws[0]),
        )


def level(chosen: Level) -> str:
    return _(_LEVELS[chosen])
