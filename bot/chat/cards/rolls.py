"""A button for each thing that the player on turn may do."""

from discord import ButtonStyle

from bot.chat.cards.card import Button
from bot.text import picks
from bot.text.events import POWER_UP_SYMBOLS
from bot.text.language import _
from engine import PowerUp, Roll
from engine.game import try_pick
from storage.model.match import Match

# Added to the id of a button that is not on the board, to say which kind of message it is on.
PING, PRIVATE = "ping", "private"


def roll_buttons(match: Match, *origin: str) -> tuple[Button, ...]:
    return tuple(_button(match, roll, origin) for roll in match.game.allowed_rolls)


def _button(match: Match, roll: Roll, origin: tuple[str, ...]) -> Button:
    game = match.game
    style = ButtonStyle.success if roll.double else ButtonStyle.primary
    double = POWER_UP_SYMBOLS[PowerUp.DOUBLE] if roll.double else None
    if roll.keep is not None:
        call = ("keep", match.id, game.step, roll.keep, int(roll.double), *origin)
        again = "🔁" if try_pick(game, roll).again else None
        return Button(picks.label(game, roll), call, style, again or double or "🎲")
    if roll.double:
        return Button(
            _("Roll and double it"), ("double", match.id, game.step, *origin), style, double
        )
    return Button(_("Roll"), ("roll", match.id, game.step, *origin), style, "🎲")
