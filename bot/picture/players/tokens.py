"""The six tokens. Each has a shape of its own, so that none depends on colour."""

from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray

from bot.picture.canvas.colours import INK, TOKEN_COLOURS, WHITE
from bot.picture.canvas.emblems import draw_crown
from bot.picture.canvas.grid import HEIGHT, WIDTH, Grid
from bot.picture.canvas.pen import Curve, Pen, oval
from bot.picture.canvas.sprites import Sprite, Stamp, make_sprite

# As a fraction of the token's size.
HALO_RADIUS = 0.7
# Padding round the mask of numbers, in pixels. It is wider than a token's margin can stick out of
# the picture.
_BORDER = 40


@cache
def token_outline(token: int) -> Curve:
    """The token's shape.

    It reaches about 1 from its centre, and all six look about the same size.
    """
    turn = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    heart_height = (
        13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn)
    )
    outlines = (
        np.array((-1.02j, 1.06 + 0.8j, -1.06 + 0.8j)),
        np.array((1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j)) * 0.76,
        -1j * np.exp(0.2j * np.pi * np.arange(10)) * np.tile((1.14, 0.6), 5) + 0.08j,
        np.sin(turn) ** 3 * 0.97 - 1j * (heart_height + 2) / 16,
        oval(0, 0.9, 0.9),
        np.array((1, 1j, -1, -1j)) * 1.03,
    )
    return np.asarray(outlines[token], np.complex128)


@lru_cache(maxsize=128)
def token_sprite(token: int, size: int) -> Sprite:
    """`size` is the token's width in pixels, with its rim."""
    # The edge is darker and thicker than any snake's or ladder's, so that tokens stand out.
    rim, edge = max(0.9, size * 0.04), max(1.7, size * 0.085)
    radius = size * 0.52 - rim - edge
    shape, colour = token_outline(token) * radius, TOKEN_COLOURS[token]

    def paint(pen: Pen) -> None:
        pen.shape(shape + size * 0.03j, INK, INK, rim + edge)
        pen.shape(shape, INK, INK, rim + edge)
        pen.shape(shape, WHITE, WHITE, rim)
        pen.shape(shape * 0.94, colour, colour, radius * 0.08)

    return make_sprite(size * (0.59 + 0.59j), paint)


@lru_cache(maxsize=64)
def halo_sprite(token: int, size: int) -> Sprite:
    """Lies under the token whose turn it is. It is a ring, so it hides little."""
    radius, colour = size * HALO_RADIUS, TOKEN_COLOURS[token]

    def paint(pen: Pen) -> None:
        pen.disc(0, radius, INK)
        pen.disc(0, radius - 1, colour)
        pen.disc(0, radius - max(3, size * 0.1), WHITE + "00")

    return make_sprite(radius * (1 + 1j), paint)


@lru_cache(maxsize=16)
def crown_sprite(size: int) -> Sprite:
    """For the winner's token of this size."""
    return make_sprite(
        size * (0.42 + 0.42j), lambda pen: draw_crown(pen.at(0, size * (0.28 + 0.12j)))
    )


@lru_cache(maxsize=192)
def dot_sprite(token: int | None, size: int, *, hollow: bool = False) -> Sprite:
    """For a token's trail, or with no token, for the trail of someone who has left."""

    def paint(pen: Pen) -> None:
        pen.disc(0, size / 2, INK)
        pen.disc(0, size / 2 - 1.3, WHITE if token is None else TOKEN_COLOURS[token])
        if hollow:
            pen.disc(0, size * 0.26, INK)
            pen.disc(0, size * 0.26 - 1.2, WHITE)

    return make_sprite(size * (0.5 + 0.5j), paint)


@lru_cache(maxsize=64)
def clearing(grid: Grid, at: complex, token: int, size: int, *, haloed: bool) -> Stamp:
    """A white margin that parts a token from a jump of its own colour, and covers no number."""
    return without_numbers(grid, Stamp.around(at, _clearing_sprite(token, size, haloed=haloed)))


def without_numbers(grid: Grid, stamp: Stamp) -> Stamp:
    """The stamp, with a hole wherever it lies on a square's number."""
    sprite, left, top = stamp
    height, width = sprite.shape
    x, y = left + _BORDER, top + _BORDER
    return Stamp(sprite * _between_numbers(grid)[y : y + height, x : x + width], left, top)


@lru_cache(maxsize=8)
def _between_numbers(grid: Grid) -> NDArray[np.bool_]:
    free = np.ones((HEIGHT + 2 * _BORDER, WIDTH + 2 * _BORDER), np.bool_)
    for square in range(1, grid.size + 1):
        start, end = (point + _BORDER * (1 + 1j) for point in grid.number_box(square))
        free[round(start.imag) : round(end.imag), round(start.real) : round(end.real)] = False
    return free


@lru_cache(maxsize=128)
def _clearing_sprite(token: int, size: int, *, haloed: bool) -> Sprite:
    margin = 2 + size * 0.07

    def paint(pen: Pen) -> None:
        if haloed:
            pen.disc(0, size * HALO_RADIUS + margin * 0.75, WHITE)
        else:
            pen.shape(token_outline(token) * size * 0.36, WHITE, WHITE, size * 0.17 + margin)

    reach = size * HALO_RADIUS + margin * 0.75 if haloed else size * 0.58 + margin
    return make_sprite(reach * (1 + 1j), paint)
