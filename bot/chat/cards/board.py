"""The card for a match, whatever its phase."""

from collections.abc import Sequence
from functools import partial

from bot.chat.cards import names
from bot.chat.cards.card import Card, Upload
from bot.chat.cards.lobby import (
    challenge_card,
    closed_challenge_card,
    computer_duel_card,
    final_lobby_card,
    lobby_card,
)
from bot.chat.cards.play import closed_lobby_card, play_card
from bot.host.games.change import Change
from bot.text.position import position
from engine.events import Event
from storage.model.match import CHALLENGE, FINAL, Match


def trail(match: Match) -> tuple[Event, ...]:
    """The move to trace in the picture.

    One click can bring several moves, as computers play straight after a person. The person's move
    is traced, unless the game is over: then the last move is.
    """
    fresh = match.story.recent[-match.story.fresh :] or ((),)
    return fresh[0] if match.live else fresh[-1]


def board_card(change: Change, picture: bytes, own_boards: Sequence[str] = ()) -> Card:
    """`own_boards` are the server's, for a lobby's menu."""
    match = change.match
    upload = Upload("board.png", picture, position(match.game, partial(names.spoken, match)))
    if match.started:
        return play_card(change, upload)
    if match.kind is CHALLENGE:
        return challenge_card(change, upload) if match.live else closed_challenge_card(change)
    if not match.live:
        return closed_lobby_card(change)
    if match.kind is FINAL:
        return final_lobby_card(change, upload)
    if match.starts_itself:
        return computer_duel_card(match, upload)
    return lobby_card(change, upload, own_boards)
