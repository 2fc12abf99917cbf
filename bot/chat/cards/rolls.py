"""A button for each thing that the player on turn may do."""

from discord import ButtonStyle

from bot.chat.cards.card import Button
from bot.text import picks
from bot.text.events import POWER_UP_SYMBOLS
from bot.text.language import _
from engine import PowerUp, Roll
from engine.game import Pick
from storage.model.match import Match

# Added to the id of a button that is not on the board, to say which kind of message it is on.
PING, PRIVATE = "ping", "private"
_DOUBLE = POWER_UP_SYMBOLS[PowerUp.DOUBLE]


def roll_buttons(match: Match, *origin: str) -> tuple[Button, ...]:
    picked = tuple(_pick_button(match, pick, origin) for pick in match.game.picks)
    return picked or tuple(_roll_button(match, roll, origin) for roll in match.game.allowed_rolls)


def _pick_button(match: Match, pick: Pick, origin: tuple[str, ...]) -> Button:
    roll = pick.roll
    call = ("keep", match.id, match.game.step, roll.keep, int(roll.double), *origin)
    style, emoji = (ButtonStyle.success, _DOUBLE) if roll.double else (ButtonStyle.primary, "🎲")
    return Button(picks.label(match.game, pick), call, style, "🔁" if pick.again else emoji)


def _roll_button(match: Match, roll: Roll, origin: tuple[str, ...]) -> Button:
    call = (match.id, match.game.step, *origin)
    if roll.double:
        return Button(_("Roll and double it"), ("double", *call), ButtonStyle.success, _DOUBLE)
    return Button(_("Roll"), ("roll", *call), ButtonStyle.primary, "🎲")
