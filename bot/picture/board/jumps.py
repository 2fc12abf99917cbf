"""Snakes and ladders, for the board and for the podium's stage."""

import numpy as np
from numpy.typing import NDArray

from bot.picture.canvas.colours import INK, RED, SNAKE_HUES, WHITE, Hue
from bot.picture.canvas.pen import Curve, Pen, headings, length, ribbon, rounded, spaced

# Seen from the side, with the neck at 0 and the snout to the right.
_BROW = (-0.8 + 0.1j, -0.62 - 0.75j, 0.5 - 0.85j, 1.1 - 0.5j, 1.72 - 0.3j)
_JAW = (1.7 + 0.5j, 0.6 + 0.88j, -0.5 + 0.8j)
_SMILE = (0.05 + 0.14j, 0.3 + 0.36j, 0.7 + 0.45j, 1.15 + 0.41j, 1.6 + 0.26j)
_EYES = (0.72 - 0.68j, 0.05 - 0.6j)


def draw_snake(pen: Pen, route: Curve, unit: float, hue: Hue) -> None:
    """Its head is on the square that bites, and the tip of its tail where the player lands."""
    girth, edge = min(unit * 0.15, unit * 0.07 + length(route) * 0.04), max(0.9, unit * 0.028)
    spine = spaced(route, max(16, round(length(route) / girth * 2.5)))
    along = np.linspace(0, 1, len(spine))
    widths = girth * np.interp(along, (0, 0.2, 0.5, 0.75, 0.9, 1), (0.85, 1, 1, 0.76, 0.46, 0.1))
    neck = (spine[5] - spine[0]) / abs(spine[5] - spine[0])
    # It looks away from its body, and the head sits back so that the tongue stays on the square.
    leftwards = neck.real > -0.25
    head = pen.at(spine[0] - (0 if leftwards else unit * 0.1), unit * 0.25, mirrored=leftwards)
    skull = rounded(_BROW + _JAW)

    # Both outlines come before both fills, so that no line crosses the neck.
    pen.shape(ribbon(spine, widths + edge), hue.dark)
    pen.disc(spine[-1], widths[-1] + edge, hue.dark)
    head.shape(skull, hue.dark, hue.dark, 0.12)
    pen.shape(ribbon(spine, widths), hue.main)
    patterns = (_bands, _diamonds, _spots)
    patterns[SNAKE_HUES.index(hue) % len(patterns)](pen, spine, widths, hue)
    head.shape(skull, hue.main)
    _face(head, hue)


def _face(pen: Pen, hue: Hue) -> None:
    for fork in (2.32 + 0.2j, 2.22 + 0.66j):
        pen.line((_SMILE[-1], 1.98 + 0.36j, fork), RED, 0.14)
    pen.shape((0.95 + 0.42j, 1.3 + 0.36j, 1.17 + 0.76j), WHITE)
    pen.line(_SMILE, hue.dark, 0.11)
    pen.disc(1.36 - 0.13j, 0.08, hue.dark)
    for eye in _EYES:
        pen.disc(eye, 0.5, hue.dark)
        pen.disc(eye, 0.4, WHITE)
        pen.disc(eye + 0.11 + 0.04j, 0.21, INK)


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


def draw_ladder(pen: Pen, route: Curve, unit: float, wood: Hue) -> None:
    """From its foot to the square where the player steps off."""
    rail, half_width = max(1.1, unit * 0.046), unit * 0.165
    steps = spaced(route, 2 * max(2, round(length(route) / (unit * 0.33))) + 1)
    rungs = zip(steps[1::2], (1j * headings(steps) * half_width)[1::2], strict=True)
    # A darker copy, a little lower, gives each piece of wood its thickness.
    depth = max(1, unit * 0.034) * (0.6 + 0.8j)
    for middle, side in rungs:
        for drop, colour in ((depth, wood.dark), (0, wood.light)):
            pen.line((middle - side + drop, middle + side + drop), colour, rail * 1.6)
    spine = spaced(route, 12)
    for side in (1j, -1j):
        line = spine + side * headings(spine) * half_width
        for drop, colour in ((depth, wood.dark), (0, wood.main)):
            pen.shape(ribbon(line + drop, rail), colour)
            pen.disc(line[0] + drop, rail * 1.1, colour)
            pen.disc(line[-1] + drop, rail * 1.1, colour)
