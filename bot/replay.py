"""A stored game's replay."""

from collections.abc import Sequence

from bot import picture
from engine import Game
from engine.chains import shortened
from storage.codec import decode_events

# A longer chain would fill the film by itself.
_MOST_JUMPS_SHOWN = 20


def render(game: Game, moves: Sequence[bytes]) -> bytes:
    shown = (shortened(decode_events(move), _MOST_JUMPS_SHOWN) for move in moves)
    return picture.replay(game, [event for move in shown for event in move])
