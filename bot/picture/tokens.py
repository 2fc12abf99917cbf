"""The six tokens. Each has a shape of its own, so that none depends on colour."""

from enum import Enum, auto
from functools import cache, lru_cache

import numpy as np

from bot.picture.colours import GOLD, INK, TOKEN_COLOURS, WHITE
from bot.picture.emblems import draw_crown
from bot.picture.pen import Curve, Pen, oval
from bot.picture.sprites import Sprite, make_sprite

TOKEN_SYMBOLS: tuple[str, ...] = ("🔺", "🟦", "⭐", "💚", "🟣", "🔶")


class Mark(Enum):
    NONE = auto()
    ON_TURN = auto()
    WINNER = auto()


@cache
def token_outline(token: int) -> Curve:
    """Within about 1 of the middle, and of about the same weight as the others."""
    turn = np.linspace(0, 2 * np.pi, 32, endpoint=False)
    heart_height = (
        13 * np.cos(turn) - 5 * np.cos(2 * turn) - 2 * np.cos(3 * turn) - np.cos(4 * turn)
    )
    outlines = (
        np.array((-0.92j, 1 + 0.78j, -1 + 0.78j)),
        np.array((1 + 1j, -1 + 1j, -1 - 1j, 1 - 1j)) * 0.76,
        -1j * np.exp(0.2j * np.pi * np.arange(10)) * np.tile((1.1, 0.54), 5) + 0.08j,
        np.sin(turn) ** 3 * 0.97 - 1j * (heart_height + 2) / 16,
        oval(0, 0.9, 0.9),
        np.array((1, 1j, -1, -1j)) * 1.03,
    )
    return np.asarray(outlines[token], np.complex128)


@lru_cache(maxsize=192)
def token_sprite(token: int, size: int, mark: Mark = Mark.NONE) -> Sprite:
    """`size` is the token's width in pixels, with its rim."""
    outline = token_outline(token)
    rim, edge = max(1.2, size * 0.062), max(1.0, size * 0.04)
    radius = size / 2 - rim - edge
    glow = max(2.5, size * 0.1) * (mark is not Mark.NONE)

    def paint(pen: Pen) -> None:
        shape = outline * radius
        if glow:
            pen.shape(shape, GOLD.main, GOLD.main, rim + edge + glow)
        pen.shape(shape + size * 0.05j, INK, INK, rim + edge)
        pen.shape(shape, INK, INK, rim + edge)
        pen.shape(shape, WHITE, WHITE, rim)
        pen.shape(shape * 0.96, TOKEN_COLOURS[token], TOKEN_COLOURS[token], radius * 0.08)
        if mark is Mark.WINNER:
            draw_crown(pen.at(size * (0.2 - 0.5j), size * (0.28 + 0.1j)))

    reach = size * (0.85 if mark is Mark.WINNER else 0.58) + glow
    return make_sprite(complex(reach, reach), paint)


@lru_cache(maxsize=96)
def footprint_sprite(token: int, size: int) -> Sprite:
    """One dot of a token's trail."""

    def paint(pen: Pen) -> None:
        pen.disc(0, size / 2, INK)
        pen.disc(0, size / 2 - 1.1, TOKEN_COLOURS[token])

    return make_sprite(size * (0.5 + 0.5j), paint)
