"""A token that holds a face: a round window in a plumper form of the token's shape and colour."""

from functools import cache, lru_cache

import numpy as np

from bot.picture.canvas.colours import INK, TOKEN_COLOURS, WHITE
from bot.picture.canvas.pen import Curve, Pen, rounded, symmetric
from bot.picture.canvas.sprites import OPACITY_BITS, Sprite, Stamp, make_sprite
from bot.picture.players.faces import Face

# In a token of fewer pixels than this, nobody could tell whose face it is.
SMALLEST_WITH_FACE = 32
# The window's width, as a fraction of the token's size.
WINDOW = 0.72


@cache
def frame_outline(token: int) -> Curve:
    """For a token of size 1, without its edge. Each shape leaves a band round the window."""

    def polygon(corners: int, *reaches: float) -> Curve:
        turns = np.exp(2j * np.pi * np.arange(corners) / corners)
        return np.asarray(-1j * turns * np.resize(reaches, corners))

    def blunt(corners: Curve, cut: float) -> Curve:
        along = (np.roll(corners, -1) - corners) * cut
        return rounded(np.column_stack((corners + along, np.roll(corners, -1) - along)).ravel(), 3)

    lobe = 0.22 - 0.2j + 0.3 * np.exp(1j * np.radians(np.linspace(-137, 32, 24)))
    half_heart = np.concatenate((lobe, (0.33 + 0.25j, 0.17 + 0.43j, 0.57j)))
    outlines = (
        blunt(polygon(3, 0.78), 0.12),
        blunt(polygon(4, 0.6) * np.exp(0.25j * np.pi), 0.08),
        polygon(10, 0.6, 0.395),
        symmetric(half_heart),
        polygon(64, 0.46),
        polygon(4, 0.575),
    )
    return np.asarray(outlines[token], np.complex128)


def frame_sprite(token: int, size: int, edge: float, rim: float = 0) -> Sprite:
    """The frame with nobody in it. It has a white `rim` inside its dark `edge`, both in pixels."""
    outline = frame_outline(token) * size

    def paint(pen: Pen) -> None:
        pen.shape(outline, INK, INK, edge + rim)
        if rim:
            pen.shape(outline, WHITE, WHITE, rim)
        pen.shape(outline, TOKEN_COLOURS[token])

    reach = complex(abs(outline.real).max(), abs(outline.imag).max())
    return make_sprite(reach + (edge + rim + 1) * (1 + 1j), paint)


def window_side(size: int) -> int:
    return 2 * round(size * WINDOW / 2)


def face_stamps(at: complex, token: int, size: int, face: Face) -> list[Stamp]:
    """The frame, and the face on it."""
    side = window_side(size)
    window = np.asarray(_window(side) | face.small(side).astype(np.uint32) << 8, np.uint32)
    return [Stamp.around(at, _board_frame(token, size)), Stamp.around(at, window)]


@lru_cache(maxsize=64)
def _board_frame(token: int, size: int) -> Sprite:
    return frame_sprite(token, size, max(1.7, size * 0.045))


@lru_cache(maxsize=32)
def _window(side: int) -> Sprite:
    """A disc that has opacity and no colour yet."""
    disc = make_sprite(side / 2 * (1 + 1j), lambda pen: pen.disc(0, side / 2, WHITE))
    return disc & np.uint32(OPACITY_BITS)
