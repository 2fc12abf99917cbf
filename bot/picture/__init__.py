"""A position in, image bytes out. The picture has no words, so it needs no translation."""

from bot.picture.animation import replay
from bot.picture.board.backgrounds import Background, already_painted, keep, paint
from bot.picture.chances import Step, draw_chances
from bot.picture.field import Spread, draw_field
from bot.picture.players.animals import computer_face
from bot.picture.players.faces import NO_FACES, Face, Faces, UnusableAvatar, read_face
from bot.picture.podium import Placed, draw_podium
from bot.picture.still import draw, is_prepared

__all__ = [
    "NO_FACES",
    "TOKEN_SYMBOLS",
    "Background",
    "Face",
    "Faces",
    "Placed",
    "Spread",
    "Step",
    "UnusableAvatar",
    "already_painted",
    "computer_face",
    "draw",
    "draw_chances",
    "draw_field",
    "draw_podium",
    "is_prepared",
    "keep",
    "paint",
    "read_face",
    "replay",
]

# The emoji for each player's token, in the order in which the `tokens` module paints them.
TOKEN_SYMBOLS: tuple[str, ...] = ("🔺", "🟦", "⭐", "💚", "🟣", "🔶")
