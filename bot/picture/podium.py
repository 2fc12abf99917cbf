"""The winner's picture: up to six tokens in the order of their places, the first large and crowned.

A stage is painted once for each number of places. Tokens are then laid on it, as on a board.
"""

import io
from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image

from bot.picture.colours import INK, TOKEN_COLOURS, WHITE
from bot.picture.emblems import draw_crown
from bot.picture.palette import Pixels, nearest, palette
from bot.picture.pen import Pen, rounded
from bot.picture.sprites import Sprite, Stamp, make_sprite, stamped
from bot.picture.stage import SPOTS, Spot, paint_stage
from bot.picture.tokens import token_outline

# As fractions of a token's size: what its outline is scaled by, and the border around that.
_RADIUS, _BORDER = 0.43, 0.085
# An outline with more points than the star's is a curve.
_MOST_CORNERS = 10


class Placed(NamedTuple):
    """Whoever holds one place."""

    token: int


def draw_podium(places: Sequence[Placed]) -> bytes:
    """An 800×500 PNG. The winner comes first. It can take 0.1 s, so call it in a thread."""
    if not 1 <= len(places) <= len(SPOTS):
        raise ValueError(f"a podium has 1 to {len(SPOTS)} places, not {len(places)}")
    stamps = [
        Stamp.around(_centre(placed, spot), _figure(placed.token, spot.size))
        for placed, spot in zip(places, SPOTS, strict=False)
    ]
    image = Image.fromarray(stamped(_stage(len(places)), [*stamps, _crown_on(places[0])]))
    image.putpalette(palette().tobytes())
    file = io.BytesIO()
    image.save(file, "PNG")
    return file.getvalue()


@cache
def _stage(places: int) -> Pixels:
    return nearest(np.asarray(paint_stage(places)))


@lru_cache(maxsize=36)
def _figure(token: int, size: int) -> Sprite:
    """Like the board's token, whose border would be too heavy and curves too coarse this large."""
    outline, colour = token_outline(token) * _RADIUS, TOKEN_COLOURS[token]
    if len(outline) > _MOST_CORNERS:
        outline = rounded(outline)

    def paint(pen: Pen) -> None:
        pen = pen.at(0, size)
        pen.shape(outline, INK, INK, _BORDER)
        pen.shape(outline, WHITE, WHITE, _BORDER / 2)
        pen.shape(outline, colour, colour, _BORDER / 8)

    return make_sprite(size * (0.6 + 0.6j), paint)


def _centre(placed: Placed, spot: Spot) -> complex:
    """The shapes differ in height, and each must stand on its step."""
    lowest = float(token_outline(placed.token).imag.max())
    return spot.feet - 1j * spot.size * (lowest * _RADIUS + _BORDER)


def _crown_on(winner: Placed) -> Stamp:
    spot = SPOTS[0]
    highest = float(token_outline(winner.token).imag.min())
    head = _centre(winner, spot) + 1j * spot.size * highest * _RADIUS
    return Stamp.around(head + 5 - 22j, _crown())


@cache
def _crown() -> Sprite:
    return make_sprite(66 + 60j, lambda pen: draw_crown(pen.at(0, 44 + 7j)))
