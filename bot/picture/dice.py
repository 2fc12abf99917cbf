"""The last throw, in the roller's colour, above the workers: no board has a square there."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from bot.picture.colours import DIE_COLOURS, WHITE
from bot.picture.grid import LANE_WIDTH, MARGIN
from bot.picture.pen import Curve, Pen, oval
from bot.picture.sprites import Sprite, Stamp, make_sprite
from engine.dice import Faces

# The room for dice, in pixels.
_WIDTH, _HEIGHT, _TOP = MARGIN + LANE_WIDTH + 4, 256, 7
_PAIRS_OF_PIPS = (1 - 1j, 1 + 1j, 1)
_TILT = np.exp(0.13j)


class Throw(NamedTuple):
    """With no token, it is the throw of someone who has left."""

    token: int | None = None
    faces: Faces = ()

    def stamps(self, sides: int) -> list[Stamp]:
        """A column of dice, or two columns of small ones where that will not fit."""
        columns = 1 if len(self.faces) <= 6 else 2
        rows = max(1, ceil(len(self.faces) / columns))
        size = min(_WIDTH // columns, _HEIGHT // rows) // 2 * 2
        first = complex(1 + (_WIDTH - size * (columns - 1)) / 2, _TOP + size / 2)
        return [
            Stamp.around(
                first + size * complex(n % columns, n // columns),
                _die_sprite(self.token, sides, face, size, leans_left=n % 2 == 0),
            )
            for n, face in enumerate(self.faces)
        ]


class _Solid(NamedTuple):
    """A die seen from above, reaching about 1 from its centre. Its number is written on `top`."""

    outline: Curve
    top: Curve
    digit_height: float


def _corners(count: int, radius: float, middle: complex = 0) -> Curve:
    return np.asarray(middle - 1j * radius * np.exp(2j * np.pi * np.arange(count) / count))


def _solid(sides: int) -> _Solid:
    if sides == 4:
        triangle = np.array((-0.98j, 1 + 0.74j, -1 + 0.74j))
        return _Solid(triangle, triangle * 0.88 - 0.03j, 0.8)
    if sides == 8:
        return _Solid(_corners(4, 1.04), np.array((-1.04j, 1.04, 0.62j, -1.04)), 0.84)
    if sides == 10:
        outline = np.array((-1j, 1 - 0.2j, 1 + 0.28j, 1j, -1 + 0.28j, -1 - 0.2j))
        return _Solid(outline, np.array((-1j, 0.74 + 0.34j, 0.72j, -0.74 + 0.34j)), 0.76)
    if sides == 12:
        return _Solid(_corners(10, 1.02), _corners(5, 0.82), 0.78)
    if sides == 20:
        return _Solid(_corners(6, 1.04), _corners(3, 1.04), 0.78)
    return _Solid(oval(0, 1, 1), oval(0, 0.82, 0.82), 0.8)


@lru_cache(maxsize=160)
def _die_sprite(token: int | None, sides: int, face: int, size: int, *, leans_left: bool) -> Sprite:
    colour, shade, ink = DIE_COLOURS[-1 if token is None else token]

    def paint(pen: Pen) -> None:
        radius = size * 0.42
        if sides == 6:
            _draw_cube(
                pen.at(0, radius * _TILT ** (-1 if leans_left else 1)), face, colour, shade, ink
            )
        else:
            _draw_solid(pen.at(0, radius), _solid(sides), face, colour, shade, ink)

    return make_sprite(size * (0.5 + 0.5j), paint)


def _draw_cube(pen: Pen, face: int, colour: str, shade: str, ink: str) -> None:
    for fill, half in ((WHITE, 1.04), (shade, 0.94)):
        pen.box(-half * (1 + 1j), half * (1 + 1j), fill, (half - 0.64,) * 4)
    pen.box(-0.94 - 0.94j, 0.94 + 0.78j, colour, (0.3,) * 4)
    pips = [side * pip for pip in _PAIRS_OF_PIPS[: face // 2] for side in (1, -1)]
    for pip in pips + [0] * (face % 2):
        pen.disc(complex(pip.real * 0.48, pip.imag * 0.48 - 0.08), 0.28 if face == 1 else 0.19, ink)


def _draw_solid(pen: Pen, solid: _Solid, face: int, colour: str, shade: str, ink: str) -> None:
    pen.shape(solid.outline, WHITE, WHITE, 0.13)
    pen.shape(solid.outline, shade, shade, 0.03)
    pen.shape(solid.top, colour)
    # A 6 and a 9 need no dot to tell them apart, as no die lies upside down.
    height = solid.digit_height * (1.1, 1, 0.7)[len(str(face)) - 1]
    pen.write(str(face), solid.top.mean() * 0.8, height, ink, colour)
