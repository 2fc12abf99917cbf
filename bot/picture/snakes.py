"""A snake: its head on the square that bites, the tip of its tail where the player lands."""

import numpy as np
from numpy.typing import NDArray

from bot.picture.colours import CORAL, INK, SHADOW, SNAKE_HUES, WHITE, Hue
from bot.picture.pen import Curve, Pen, headings, length, oval, ribbon, rounded, spaced

_HALF_HEAD = (1.25 + 0.3j, 0.85 + 0.68j, 0.1 + 1.05j, -0.65 + 0.95j, -1.15 + 0.4j)


def draw_snake(pen: Pen, route: Curve, unit: float, hue: Hue) -> None:
    girth, edge = unit * 0.15, max(0.9, unit * 0.026)
    spine = spaced(route, max(24, round(length(route) / girth * 2.5)))
    along = np.linspace(0, 1, len(spine))
    widths = girth * np.interp(along, (0, 0.2, 0.5, 0.75, 0.9, 1), (0.8, 1, 1, 0.76, 0.46, 0.1))
    pen.shape(ribbon(spine + unit * (0.035 + 0.055j), widths + edge), SHADOW)
    pen.shape(ribbon(spine, widths + edge), hue.dark)
    pen.disc(spine[-1], widths[-1] + edge, hue.dark)
    pen.shape(ribbon(spine, widths), hue.main)
    patterns = (_bands, _diamonds, _spots)
    patterns[SNAKE_HUES.index(hue) % len(patterns)](pen, spine, widths, hue)
    facing = spine[0] - spine[4]
    draw_head(pen.at(spine[0], facing / abs(facing) * unit * 0.245), hue)


def draw_head(pen: Pen, hue: Hue) -> None:
    """Seen from above, looking along the pen's 1."""
    for fork in (0.22j, -0.22j):
        pen.line((1, 1.5, 1.75 + fork), CORAL.dark, 0.15)
    half = np.array(_HALF_HEAD)
    outline = rounded(np.concatenate((half, half[::-1].conj())))
    pen.shape(outline, hue.main, hue.dark, 0.11)
    pen.shape(oval(-0.62, 0.24, 0.17), hue.light)
    for side in (1j, -1j):
        pen.disc(0.1 + 0.52 * side, 0.5, hue.dark)
        pen.disc(0.1 + 0.52 * side, 0.41, WHITE)
        pen.disc(0.2 + 0.47 * side, 0.24, INK)
        pen.disc(0.13 + 0.47 * side - 0.08j, 0.075, WHITE)
        pen.disc(0.92 + 0.2 * side, 0.07, hue.dark)


def _bands(pen: Pen, spine: Curve, widths: NDArray[np.float64], hue: Hue) -> None:
    ahead = headings(spine)
    sideways = 1j * ahead * widths
    left, right, middle = spine + sideways, spine - sideways, spine + ahead * widths * 0.55
    for n in range(5, len(spine) - 4, 6):
        chevron = (left[n], middle[n], right[n], right[n + 2], middle[n + 2], left[n + 2])
        pen.shape(chevron, hue.light)


def _diamonds(pen: Pen, spine: Curve, widths: NDArray[np.float64], hue: Hue) -> None:
    sideways = 1j * headings(spine) * widths * 0.68
    for n in range(7, len(spine) - 4, 5):
        corners = (spine[n - 2], spine[n] + sideways[n], spine[n + 2], spine[n] - sideways[n])
        pen.shape(corners, hue.light)


def _spots(pen: Pen, spine: Curve, widths: NDArray[np.float64], hue: Hue) -> None:
    sideways = 1j * headings(spine) * widths * 0.34
    for n in range(6, len(spine) - 3, 3):
        pen.disc(spine[n] + sideways[n] * (-1) ** n, widths[n] * 0.42, hue.light)
