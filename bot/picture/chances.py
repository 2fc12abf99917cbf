"""A duel as a graph of the reader's chance. Luck is the plain line, and a mistake is a sheer step.

The reader's mistakes end in a red triangle and the rival's in a green disc, so that they can be
told apart without colour.
"""

from collections.abc import Collection, Sequence
from functools import cache
from itertools import product
from math import ceil
from typing import NamedTuple

import numpy as np
from PIL import Image

from bot.picture.board.scenery import draw_fern
from bot.picture.canvas.colours import (
    BLUE,
    GOLD,
    GREEN,
    INK,
    KERB,
    LEAVES,
    NIGHT,
    RED,
    SQUARES,
    WHITE,
)
from bot.picture.canvas.palette import nearest, palette
from bot.picture.canvas.pen import Curve, Pen
from bot.picture.canvas.png import encode_whole
from bot.picture.canvas.sprites import Stamp, stamped
from bot.picture.players.tokens import token_sprite

_WIDTH, _HEIGHT, _ZOOM = 800, 420, 2
# The graph's ground, and the part of it that the line can reach.
_GROUND = 116 + 12j, 788 + 408j
_LEFT, _RIGHT, _TOP, _BOTTOM = 140, 764, 42, 378
_MIDDLE = (_TOP + _BOTTOM) / 2
_COLUMNS, _ROWS = 8, 4
_TOKEN_SIZE = 54
# A longer game is drawn from a sample of its picks, as more would only blot the line.
_MOST_ON_THE_LINE = 200
# Only the largest mistakes are marked, and none that would be less than a pixel high.
_MOST_MARKED, _LEAST_MARKED = 24, 1 / (_BOTTOM - _TOP)
_LABEL_HEIGHT = 38


class Step(NamedTuple):
    """One pick. Both chances are the reader's, from 0 to 1, whoever made the pick."""

    own: bool
    offered: float  # Once the turn's new throw had come.
    taken: float  # After the pick.
    label: int | None = None  # The turn's number, if the text discusses this pick.

    @property
    def cost(self) -> float:
        return abs(self.taken - self.offered)


def draw_chances(steps: Sequence[Step], own_token: int, rival_token: int) -> bytes:
    """An 800×420 PNG, of one step or more."""
    across = np.linspace(_LEFT, _RIGHT, len(steps))
    chances = np.array([(step.offered, step.taken) for step in steps])
    # For each step, the points before and after its pick.
    points = across[:, None] + 1j * (_BOTTOM - chances * (_BOTTOM - _TOP))
    marked = _marked(steps)
    sample = range(0, len(steps), ceil(len(steps) / _MOST_ON_THE_LINE))
    shown = sorted({*sample, *marked, len(steps) - 1})

    image = _ground().copy()
    pen = Pen.on(image, _ZOOM)
    _draw_line(pen, points[shown].ravel(), width=5 if len(shown) < 80 else 3)
    labels: dict[complex, Step] = {}
    for step, after in zip(steps, points[:, 1], strict=True):
        if step.label is not None:
            at = _label_place(after, step.label, labels)
            labels[at] = step
            pen.line((after, at), _colour(step), 3)
    for n in marked:
        _draw_mistake(pen, steps[n], *points[n])
    for at, step in labels.items():
        _draw_label(pen.at(at), step)
    tokens = (
        Stamp.around(complex(34, level), token_sprite(token, _TOKEN_SIZE))
        for token, level in ((own_token, _TOP), (rival_token, _BOTTOM))
    )
    return encode_whole(stamped(nearest(np.asarray(image.reduce(_ZOOM))), tokens), palette())


def _marked(steps: Sequence[Step]) -> list[int]:
    """The indexes of the mistakes to mark. The most important come last, to be drawn on top."""
    mistakes = (n for n, s in enumerate(steps) if s.label is not None or s.cost >= _LEAST_MARKED)
    ranked = sorted(mistakes, key=lambda n: (steps[n].label is not None, steps[n].cost))
    return ranked[-_MOST_MARKED:]


@cache
def _ground() -> Image.Image:
    """Chequered like the board, with the scale beside it."""
    image = Image.new("RGB", (_WIDTH * _ZOOM, _HEIGHT * _ZOOM), NIGHT)
    pen, (start, end) = Pen.on(image, _ZOOM), _GROUND
    draw_fern(pen, -8 + 250j, 70 + 75j, 18, LEAVES[0])
    draw_fern(pen, 125 + 380j, 60 + 235j, -14, LEAVES[0])
    draw_fern(pen, 5 + 350j, 34 + 150j, 16, LEAVES[1])
    pen.box(start, end, KERB, (18,) * 4)
    pen.box(start + (4 + 4j), end - (4 + 4j), SQUARES[0], (14,) * 4)
    square = complex((_RIGHT - _LEFT) / _COLUMNS, (_BOTTOM - _TOP) / _ROWS)
    for column, row in product(range(_COLUMNS), range(_ROWS)):
        if (column + row) % 2:
            corner = complex(_LEFT + column * square.real, _TOP + row * square.imag)
            pen.box(corner, corner + square, SQUARES[1], (0,) * 4)
    for digits, level in (("100", _TOP), ("50", _MIDDLE), ("0", _BOTTOM)):
        pen.line((complex(start.real + 2, level), complex(end.real - 2, level)), KERB, 2)
        pen.write(digits, complex(110 - 8 * len(digits), level), 20, SQUARES[0], NIGHT)
    return image


def _draw_line(pen: Pen, line: Curve, width: float) -> None:
    """It is shaded gold where the reader leads, and blue where the rival does."""
    ends = complex(_RIGHT, _MIDDLE), complex(_LEFT, _MIDDLE)
    crossed = _with_crossings(line)
    for side, hue in ((np.minimum, GOLD), (np.maximum, BLUE)):
        pen.shape([*(crossed.real + 1j * side(crossed.imag, _MIDDLE)), *ends], hue.pale)
    pen.line(ends, KERB, 3)
    pen.line(line, INK, width)


def _with_crossings(line: Curve) -> Curve:
    """The same line, with a point added wherever it crosses the middle."""
    above = _MIDDLE - line.imag
    n = np.flatnonzero(above[:-1] * above[1:] < 0)
    share = above[n] / (above[n] - above[n + 1])
    return np.insert(line, n + 1, line[n] + share * (line[n + 1] - line[n]))


def _colour(step: Step) -> str:
    return RED if step.own else GREEN.main


def _draw_mistake(pen: Pen, step: Step, before: complex, after: complex) -> None:
    """The mark grows with the cost."""
    size = 14 if step.label is not None else min(13, 7 + 80 * step.cost)
    for colour, edge in ((WHITE, 2.5), (_colour(step), 0)):
        pen.line((before, after), colour, size * 0.6 + 2 * edge)
        if step.own:
            corners = after + size * np.array((-1 - 0.6j, 1 - 0.6j, 1.1j))
            pen.shape(corners, colour, colour, edge + 1)
        else:
            pen.disc(after, size * 0.85 + edge, colour)


def _half_label(label: int) -> complex:
    return complex(11 + 9 * len(str(label)), _LABEL_HEIGHT / 2)


def _label_place(mark: complex, label: int, others: Collection[complex]) -> complex:
    """Under the mark if there is room, else over it, and clear of the other labels."""
    (start, end), half = _GROUND, _half_label(label)
    across = min(max(mark.real, start.real + half.real + 8), end.real - half.real - 8)
    levels = (mark.imag + way for way in (50, -70, 96, -116, 142, -162, 188, -208))
    places = [complex(across, y) for y in levels if _TOP <= y <= _BOTTOM]

    def clashes(at: complex) -> int:
        return sum(
            abs((at - other).real) < 2 * half.real + 8
            and abs((at - other).imag) < 2 * half.imag + 6
            for other in others
        )

    return min(places, key=clashes)


def _draw_label(pen: Pen, step: Step) -> None:
    assert step.label is not None
    half = _half_label(step.label)
    for colour, inset in ((_colour(step), 0), (WHITE, 3.5)):
        corner = half - inset * (1 + 1j)
        pen.box(-corner, corner, colour, (12 - inset,) * 4)
    pen.write(str(step.label), 0, 21, INK, WHITE)
