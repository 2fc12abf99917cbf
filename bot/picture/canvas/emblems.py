"""Drawings that stand on a single square. Each spans about -1 to 1 in its pen's coordinates."""

import numpy as np

from bot.picture.canvas.colours import BLUE, CORAL, GOLD, GREEN, INK, PINK, VIOLET, WHITE
from bot.picture.canvas.pen import Pen, oval, rounded, symmetric

# How far a power-up reaches from its square's spot, as a fraction of the grid's unit.
POWER_UP_REACH = 0.29


def draw_crocodile(pen: Pen) -> None:
    """Its head out of the water, jaws open to the right."""
    pen.shape(oval(-0.15 + 0.68j, 1.4, 0.28), BLUE.main)
    pen.shape((-0.5 + 0.1j, 0.95 - 0.4j, 0.7 + 0.05j, 0.95 + 0.45j, -0.4 + 0.5j), CORAL.dark)
    for n in range(4):
        upper, lower = 0.08 + 0.3 * n - (0.02 + 0.125 * n) * 1j, 0.2 + 0.29 * n + 0.42j
        pen.shape(
            (upper - 0.14 - 0.02j, upper + 0.1 + 0.25j, upper + 0.14 - 0.14j), WHITE, INK, 0.03
        )
        pen.shape((lower - 0.13, lower - 0.22j, lower + 0.13), WHITE, INK, 0.03)
    for spike in (-1.3 + 0.25j, -1.12 - 0.1j):
        pen.shape((spike + 0.2j, spike - 0.2 - 0.2j, spike + 0.25 - 0.1j), GREEN.dark)
    back = (-1.35 + 0.72j, -1.35 + 0.72j, -1.35 + 0.1j, -0.9 - 0.45j, -0.1 - 0.4j)
    snout = (0.7 - 0.72j, 0.85 - 1.02j, 1.25 - 0.92j, 1.3 - 0.5j, 0.3 - 0.1j, -0.55 + 0.2j)
    jaw = (-0.2 + 0.4j, 1.3 + 0.34j, 1.25 + 0.72j, 0.5 + 0.74j)
    pen.disc(-0.55 - 0.5j, 0.44, GREEN.dark)
    pen.shape(rounded((*back, *snout, *jaw)), GREEN.main, GREEN.dark, 0.08)
    pen.disc(-0.55 - 0.5j, 0.36, GREEN.main)
    pen.disc(-0.53 - 0.5j, 0.26, WHITE)
    pen.disc(-0.46 - 0.49j, 0.15, INK)
    pen.disc(1.02 - 0.78j, 0.07, GREEN.dark)
    pen.line((-1.2 + 0.8j, -0.6 + 0.82j), WHITE, 0.08)


def draw_trampoline(pen: Pen) -> None:
    for leg in (-0.9 + 0.1j, -0.35 + 0.25j, 0.35 + 0.25j, 0.9 + 0.1j):
        pen.line((leg, leg + leg.real * 0.1 + 0.6j), INK, 0.14)
    pen.shape(oval(0.1j, 1.12, 0.46), PINK.dark, PINK.dark, 0.07)
    pen.shape(oval(-0.04j, 1.12, 0.46), CORAL.main, PINK.dark, 0.07)
    rim = oval(-0.04j, 1.12, 0.46)
    for n in range(1, len(rim), 4):
        pen.shape((-0.04j, *rim[n : n + 3]), WHITE)
    pen.shape(oval(-0.05j, 0.8, 0.28), INK)
    pen.shape(oval(-0.02j, 0.45, 0.12), BLUE.dark)


def draw_shield(pen: Pen) -> None:
    half = (-0.95j, -0.95j, 0.4 - 0.68j, 0.8 - 0.68j, 0.8 - 0.68j, 0.85 + 0.45j, 1j, 1j)
    outline = rounded(symmetric(half))
    pen.shape(outline, WHITE, BLUE.dark, 0.1)
    pen.shape(outline * 0.76, BLUE.main)
    pen.shape(outline[outline.real >= 0] * 0.76, BLUE.dark)


def draw_double(pen: Pen) -> None:
    pen.disc(0, 1, VIOLET.dark)
    draw_bolt(pen)


def draw_bolt(pen: Pen) -> None:
    bolt = np.array((0.36 - 1j, -0.58 + 0.16j, -0.08 + 0.16j))
    pen.shape(np.concatenate((bolt, -bolt)) * 0.88, GOLD.main, GOLD.main, 0.03)


def draw_trophy(pen: Pen) -> None:
    for side in (1, -1):
        pen.line(oval(0.62 * side - 0.36j, 0.33, 0.32)[[*range(0, 32, 2), 0]], GOLD.dark, 0.14)
    pen.shape((-0.12, 0.12, 0.16 + 0.7j, -0.16 + 0.7j), GOLD.light, GOLD.dark, 0.09)
    half = (0.66 - 0.85j, 0.66 - 0.85j, 0.66 + 0j, 0.22 + 0.36j)
    pen.shape(rounded(symmetric(half)), GOLD.light, GOLD.dark, 0.09)
    pen.line((-0.36 - 0.6j, -0.32 - 0.25j, -0.2 - 0.05j), WHITE, 0.15)
    pen.line((-0.42 + 0.78j, 0.42 + 0.78j), GOLD.dark, 0.3)


def draw_crown(pen: Pen) -> None:
    points = (-1 - 0.45j, -0.45 + 0.05j, -0.75j, 0.45 + 0.05j, 1 - 0.45j, 0.75 + 0.6j, -0.75 + 0.6j)
    pen.shape(points, GOLD.main, INK, 0.16)
    pen.disc(0.2j, 0.17, CORAL.main)
