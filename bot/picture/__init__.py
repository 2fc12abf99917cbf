"""A position in, image bytes out. There are no words in the picture, so it needs no translation."""

from bot.picture.animation import replay
from bot.picture.backgrounds import keep, paint
from bot.picture.still import draw, is_prepared
from bot.picture.tokens import TOKEN_SYMBOLS

__all__ = ["TOKEN_SYMBOLS", "draw", "is_prepared", "keep", "paint", "replay"]
