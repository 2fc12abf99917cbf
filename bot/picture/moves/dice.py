"""Dice, and the last throw in the roller's colour above the lane, where no board has a square."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

import numpy as np

from bot.picture.canvas.colours import DIE_COLOURS, WHITE
from bot.picture.canvas.grid import LANE_WIDTH, MARGIN
from bot.picture.canvas.pen import Curve, Pen, oval
from bot.picture.canvas.sprites import Sprite, Stamp, make_sprite
from engine.dice import Faces

# The room for dice, in pixels.
ROOM_WIDTH, ROOM_HEIGHT, ROOM_TOP = MARGIN + LANE_WIDTH + 4, 256, 7
# What is left of its height for the last throw while the tray of throws on offer is shown.
ROOM_ABOVE_TRAY = 42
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
        size = min(ROOM_WIDTH // columns, ROOM_HEIGHT // rows) // 2 * 2
        first = complex(1 + (ROOM_WIDTH - size * (columns - 1)) / 2, ROOM_TOP + size / 2)
        return [
            Stamp.around(
                first + size * complex(n % columns, n // columns),
                die_sprite(self.token, sides, face, size, lean=1 if n % 2 else -1),
            )
            for n, face in enumerate(self.faces)
        ]

    def stamps_above_tray(self, sides: int) -> list[Stamp]:
        size, places = packed(len(self.faces), complex(ROOM_WIDTH, ROOM_ABOVE_TRAY))
        middle = complex(1 + ROOM_WIDTH / 2, ROOM_TOP + ROOM_ABOVE_TRAY / 2 - 2)
        return [
            Stamp.around(middle + place, die_sprite(self.token, sides, face, size, lean=-1))
            for place, face in zip(places, self.faces, strict=True)
        ]


def packed(count: int, room: complex) -> tuple[int, list[complex]]:
    """The largest size at which the dice fit the room in rows, and their places from its middle."""
    size, columns = max(
        (int(min(room.real / columns, room.imag / ceil(count / columns))) // 2 * 2, columns)
        for columns in range(1, count + 1)
    )
    last = complex(columns - 1, ceil(count / columns) - 1)
    return size, [size * (complex(n % columns, n // columns) - last / 2) for n in range(count)]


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


@lru_cache(maxsize=320)
def die_sprite(token: int | None, sides: int, face: int, size: int, *, lean: int = 0) -> Sprite:
    """With no token it is white. A cube leans left with a `lean` of -1, and right with 1."""
    colour, shade, ink = DIE_COLOURS[-1 if token is None else token]

    def paint(pen: Pen) -> None:
        radius = size * 0.42
        if sides == 6:
            _draw_cube(pen.at(0, radius * _TILT**lean), face, colour, shade, ink)
        else:
            _draw_solid(pen.at(0, radius), _solid(sides), face, colour, shade, ink)

    return make_sprite(size * (0.5 + 0.5j), paint)


def _draw_cube(pen: Pen, face: int, colour: str, shade: str, ink: str) -> None:
    for fill, half in ((WHITE, 1.04), (shade, 0.94)):
        pen.box(-half * (1 + 1j), half * (1 + 1j), fill, (half - 0.64,) * 4)
    pen.box(-0.94 - 0.94j, 0.94 + 0.78j, colour, (0.3,) * 4)
    draw_pips(pen.at(-0.08j), face, ink)


def draw_pips(pen: Pen, face: int, ink: str) -> None:
    """For a face that reaches about 1 from its centre."""
    pips = [side * pip for pip in _PAIRS_OF_PIPS[: face // 2] for side in (1, -1)]
    for pip in pips + [0] * (face % 2):
        pen.disc(pip * 0.48, 0.28 if face == 1 else 0.19, ink)


def _draw_solid(pen: Pen, solid: _Solid, face: int, colour: str, shade: str, ink: str) -> None:
    pen.shape(solid.outline, WHITE, WHITE, 0.13)
    pen.shape(solid.outline, shade, shade, 0.03)
    pen.shape(solid.top, colour)
    # A 6 and a 9 need no dot to tell them apart, as no die lies upside down.
    height = solid.digit_height * (1.1, 1, 0.7)[len(str(face)) - 1]
    pen.write(str(face), solid.top.mean() * 0.8, height, ink, colour)
