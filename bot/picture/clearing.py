"""A white margin round a token, which parts it from a snake or ladder of its own colour."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bot.picture.colours import WHITE
from bot.picture.grid import HEIGHT, WIDTH, Grid
from bot.picture.pen import Pen
from bot.picture.sprites import Sprite, Stamp, make_sprite
from bot.picture.tokens import HALO_RADIUS, token_outline

# Padding round the mask of numbers, in pixels. It is wider than a token's margin can stick out of
# the picture.
_BORDER = 40


@lru_cache(maxsize=64)
def clearing(grid: Grid, at: complex, token: int, size: int, *, haloed: bool) -> Stamp:
    """The margin for one token, with holes so that it covers no square's number."""
    return without_numbers(grid, Stamp.around(at, _sprite(token, size, haloed=haloed)))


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
def _sprite(token: int, size: int, *, haloed: bool) -> Sprite:
    margin = 2 + size * 0.07

    def paint(pen: Pen) -> None:
        if haloed:
            pen.disc(0, size * HALO_RADIUS + margin * 0.75, WHITE)
        else:
            pen.shape(token_outline(token) * size * 0.36, WHITE, WHITE, size * 0.17 + margin)

    reach = size * HALO_RADIUS + margin * 0.75 if haloed else size * 0.58 + margin
    return make_sprite(reach * (1 + 1j), paint)
