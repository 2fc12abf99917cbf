"""The winner's picture: up to six tokens in the order of their places, the first large and crowned.

A stage is painted once for each number of places. Tokens are then laid on it, as on a board.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bot.picture.canvas.colours import INK, TOKEN_COLOURS, WHITE
from bot.picture.canvas.emblems import draw_crown
from bot.picture.canvas.palette import Pixels, nearest
from bot.picture.canvas.pen import Pen, rounded
from bot.picture.canvas.png import encode_whole
from bot.picture.canvas.sprites import Sprite, Stamp, make_sprite, stamped
from bot.picture.players.faces import Face
from bot.picture.players.frames import frame_outline, frame_sprite, window_side
from bot.picture.players.tokens import token_outline
from bot.picture.podium.portraits import Portrait, with_portraits
from bot.picture.podium.stage import SPOTS, Spot, paint_stage

# As fractions of a token's size: what its outline is scaled by, and the border around that.
_RADIUS, _BORDER = 0.43, 0.085
# An outline with more points than the star's is a curve.
_MOST_CORNERS = 10
# As fractions of a frame's size: its dark edge, and the white rim inside that.
_FRAME_EDGE, _FRAME_RIM = 0.025, 0.02


class Placed(NamedTuple):
    """Whoever holds one place."""

    token: int
    face: Face | None = None


def draw_podium(places: Sequence[Placed]) -> bytes:
    """An 800×500 PNG. The winner comes first. It can take 0.1 s, so call it in a thread."""
    if not 1 <= len(places) <= len(SPOTS):
        raise ValueError(f"a podium has 1 to {len(SPOTS)} places, not {len(places)}")
    stamps, portraits = [], []
    for placed, spot in zip(places, SPOTS, strict=False):
        centre = _centre(placed, spot)
        if placed.face:
            stamps.append(Stamp.around(centre, _frame(placed.token, spot.size)))
            portraits.append(Portrait(placed.face, centre, window_side(spot.size)))
        else:
            stamps.append(Stamp.around(centre, _figure(placed.token, spot.size)))
    pixels = stamped(_stage(len(places)), [*stamps, _crown_on(places[0])])
    return encode_whole(*with_portraits(pixels, portraits))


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


@lru_cache(maxsize=18)
def _frame(token: int, size: int) -> Sprite:
    return frame_sprite(token, size, size * _FRAME_EDGE, size * _FRAME_RIM)


def _heights(placed: Placed) -> NDArray[np.float64]:
    """Of the points of its outline, downwards from its centre, as fractions of its size."""
    outline = frame_outline(placed.token) if placed.face else token_outline(placed.token) * _RADIUS
    return outline.imag


def _centre(placed: Placed, spot: Spot) -> complex:
    """The shapes differ in height, and each must stand on its step."""
    border = _FRAME_EDGE + _FRAME_RIM if placed.face else _BORDER
    return spot.feet - 1j * spot.size * (float(_heights(placed).max()) + border)


def _crown_on(winner: Placed) -> Stamp:
    spot = SPOTS[0]
    head = _centre(winner, spot) + 1j * spot.size * float(_heights(winner).min())
    # On the tallest frames it sits lower, to stay inside the picture.
    return Stamp.around(complex(head.real + 5, max(head.imag - 22, 50)), _crown())


@cache
def _crown() -> Sprite:
    return make_sprite(66 + 60j, lambda pen: draw_crown(pen.at(0, 44 + 7j)))
