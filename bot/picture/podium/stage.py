"""Paints everything about a podium but those who stand on it: the jungle, the steps, the road."""

from random import Random
from typing import NamedTuple

import numpy as np
from PIL import Image

from bot.picture.board.jumps import draw_ladder, draw_snake
from bot.picture.board.scenery import draw_fern
from bot.picture.canvas import colours
from bot.picture.canvas.colours import GOLD, INK, KERB, LEAVES, OAK, SQUARES, WHITE, Hue
from bot.picture.canvas.numbers import digit_width, write_number
from bot.picture.canvas.pen import Pen, rounded

WIDTH, HEIGHT = 800, 500
_ZOOM = 3
_FLOOR = 414
_ROAD_SQUARES, _SQUARE = 7, 110 + 68j
_ROAD_LEFT = (WIDTH - _ROAD_SQUARES * _SQUARE.real) / 2
# The light shines from behind the winner.
_SUN = 400 + 178j


class Spot(NamedTuple):
    """`feet` is the point that a token stands on, and `size` the token's width."""

    feet: complex
    size: int


class _Step(NamedTuple):
    left: int
    right: int
    top: int
    hue: Hue
    token_size: int
    digit_height: int


_STEPS = (
    _Step(295, 505, 268, GOLD, 180, 72),
    _Step(150, 295, 312, colours.BLUE, 104, 48),
    _Step(505, 650, 336, colours.CORAL, 96, 38),
)
# The fourth, fifth and sixth stand on these squares of the road, counted from 0.
_ROAD_PLACES = (2, 3, 4)


def _corner(square: int) -> complex:
    return complex(_ROAD_LEFT + square * _SQUARE.real, _FLOOR)


# From the first place to the last.
SPOTS = (
    *(Spot(complex((s.left + s.right) / 2, s.top + 2), s.token_size) for s in _STEPS),
    *(Spot(_corner(square) + 72 + 61j, 54) for square in _ROAD_PLACES),
)


def paint_stage(places: int) -> Image.Image:
    """In RGB, with a step or a numbered square for each place."""
    steps = _STEPS[:places]
    image = Image.new("RGB", (WIDTH * _ZOOM, HEIGHT * _ZOOM), colours.NIGHT)
    pen = Pen.on(image, _ZOOM)
    _draw_light(pen)
    _draw_ferns(pen)
    _draw_confetti(pen, SPOTS[: len(steps)])
    _draw_road(pen)
    for step in reversed(steps):
        _draw_step(pen, step)
    leftmost = min(steps, key=lambda step: step.left)
    top = complex(leftmost.left - 12, leftmost.top - 22)
    foot = complex(top.real - (_FLOOR - top.imag) * 0.42, _FLOOR + 12)
    draw_ladder(pen, np.linspace(foot, top, 12, dtype=np.complex128), 120, OAK)
    _draw_admirer(pen, max(step.right for step in steps))

    image = image.reduce(_ZOOM)
    for place, step in enumerate(steps, 1):
        middle = complex(step.left + step.right, step.top + 22 + _FLOOR) / 2
        corner = middle - complex(digit_width(step.digit_height), step.digit_height) / 2
        write_number(image, place, corner, step.digit_height, INK, step.hue.pale)
    for place, square in zip(range(len(_STEPS) + 1, places + 1), _ROAD_PLACES, strict=False):
        write_number(image, place, _corner(square) + 11 + 20j, 28, INK, SQUARES[square % 2])
    return image


def _draw_light(pen: Pen) -> None:
    edges = _SUN + WIDTH * np.exp(2j * np.pi * (np.arange(36) + 0.5) / 36)
    for first, second in edges.reshape(-1, 2):
        pen.shape((_SUN, first, second), LEAVES[0])
    pen.disc(_SUN, 168, LEAVES[1])
    points = np.exp(2j * np.pi * np.arange(48) / 48) * np.tile((156, 134), 24)
    pen.shape(rounded(_SUN + points), GOLD.main)
    pen.disc(_SUN, 126, GOLD.light)
    pen.disc(_SUN, 112, SQUARES[0])


def _draw_ferns(pen: Pen) -> None:
    for side in (pen, pen.at(WIDTH, mirrored=True)):
        for root, tip, bow, shade in (
            (-25 + 300j, 70 + 40j, 30, 1),
            (30 + 440j, 190 + 240j, 30, 1),
            (5 + 440j, 62 + 190j, 24, 2),
        ):
            draw_fern(side, root, tip, bow, LEAVES[shade])


def _draw_confetti(pen: Pen, spots: tuple[Spot, ...]) -> None:
    """One piece in each cell of a grid, so that it is spread evenly. None touches a token."""
    random = Random(3)
    hues = (GOLD, colours.PINK, colours.TEAL, colours.CORAL, GOLD, colours.VIOLET, colours.BLUE)
    cells = [complex(x, y) for y in range(14, 230, 56) for x in range(64, WIDTH - 90, 69)]
    for number, cell in enumerate(cells):
        at = cell + complex(random.uniform(0, 50), random.uniform(0, 40))
        piece = pen.at(at, random.uniform(6, 9) * np.exp(1j * random.uniform(0, np.pi)))
        if any(abs(at - feet + size * 0.5j) < size * 0.95 for feet, size in spots):
            continue
        hue = hues[number % len(hues)]
        if number % 3 == 0:
            piece.disc(0, 0.62, hue.light)
        elif number % 3 == 1:
            piece.shape((-1 - 0.5j, 1 - 0.5j, 1 + 0.5j, -1 + 0.5j), hue.main)
        else:
            along = np.linspace(-1.5, 1.5, 13)
            piece.line(along + 0.42j * np.sin(along * 2.6), hue.main, 0.6)


def _draw_road(pen: Pen) -> None:
    for drop in (6j, 0):
        for square in range(_ROAD_SQUARES):
            left, right = 22 * (square == 0), 22 * (square == _ROAD_SQUARES - 1)
            start, colour = _corner(square) + drop, KERB if drop else SQUARES[square % 2]
            pen.box(start, start + _SQUARE, colour, (left, right, right, left))


def _draw_step(pen: Pen, step: _Step) -> None:
    hue, start, end = step.hue, complex(step.left, step.top), complex(step.right, _FLOOR)
    pen.box(start, end, hue.dark, (14, 14, 0, 0))
    pen.box(start + 4 + 4j, end - 4 - 4j, hue.pale, (10, 10, 0, 0))
    lip = complex(step.right, step.top + 26)
    pen.box(start - 5, lip + 5, hue.dark, (12,) * 4)
    pen.box(start - 1 + 4j, lip + 1 - 5j, hue.main, (8,) * 4)
    pen.line((start + 14 + 11j, start + 44 + 11j), WHITE, 5)


def _draw_admirer(pen: Pen, left: float) -> None:
    """A snake that rears up to the right of `left`, and looks at the winner."""
    corners = np.array((0, 12 + 24j, 42 + 70j, -34 + 118j, -26 + 178j, 22 + 190j, 62 + 172j))
    # `rounded` closes the shape, so the part that leads back to the head is cut off.
    body = rounded(corners, 3)[: 8 * (len(corners) - 2) + 2]
    head = complex(min(left + 104, WIDTH - 76), 262)
    draw_snake(pen, head + np.append(corners[0], body), 130, colours.PINK)
