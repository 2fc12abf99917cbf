"""The signs on a tile race's stop squares."""

from collections.abc import Iterable
from functools import cache

import numpy as np

from bot.picture.canvas.colours import RED, WHITE
from bot.picture.canvas.grid import Grid
from bot.picture.canvas.pen import Pen
from bot.picture.canvas.sprites import Sprite, Stamp, make_sprite

_OCTAGON = np.exp(1j * np.pi * (np.arange(8) / 4 + 1 / 8))


def stop_stamps(grid: Grid, stops: Iterable[int]) -> list[Stamp]:
    """In the top right corner, or below the number on squares too narrow for both."""
    radius = max(6, round(grid.unit * 0.19))
    inset = radius + round(grid.unit * 0.02)
    number_ends = grid.number_box(grid.size)[1] - grid.corner(grid.size)
    if number_ends.real + 2 * radius <= grid.width:
        offset = complex(grid.width - inset, inset)
    else:
        offset = complex(inset, grid.height - inset)
    return [Stamp.around(grid.corner(square) + offset, _sign(radius)) for square in stops]


@cache
def _sign(radius: int) -> Sprite:
    def paint(pen: Pen) -> None:
        pen.shape(_OCTAGON * radius * 1.08, WHITE)
        pen.shape(_OCTAGON * radius * 0.96, RED)
        bar = radius * (0.52 + 0.16j)
        pen.box(-bar, bar, WHITE, (0,) * 4)

    return make_sprite(radius * (1 + 1j), paint)
