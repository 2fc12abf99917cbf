"""The card for a match, whatever its phase."""

from bot.chat.cards.card import Card, Upload
from bot.chat.cards.lobby import lobby_card
from bot.chat.cards.play import closed_lobby_card, play_card
from bot.host.change import Change
from bot.text.language import _
from engine.events import Event
from storage.model.match import Match


def trail(match: Match) -> tuple[Event, ...]:
    """The move to trace in the picture: the player's own, unless a later one ended the game."""
    fresh = match.story.recent[-match.story.fresh :] or ((),)
    return fresh[0] if match.live else fresh[-1]


def board_upload(picture: bytes) -> Upload:
    return Upload("board.png", picture, _("The board. The text says where everyone stands."))


def board_card(change: Change, picture: bytes) -> Card:
    if change.match.started:
        return play_card(change, board_upload(picture))
    if change.match.live:
        return lobby_card(change.match, board_upload(picture))
    return closed_lobby_card(change)
