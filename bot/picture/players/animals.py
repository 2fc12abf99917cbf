"""The computers' faces: a snail for easy, a fox for normal and an owl for hard.

Each is drawn within about 0.8 of its pen's centre, which is what a token's round window shows.
"""

from collections.abc import Iterator
from functools import cache

import numpy as np
from PIL import Image

from bot.picture.canvas.colours import (
    BLUE,
    GOLD,
    GREEN,
    INK,
    OAK,
    PINK,
    SQUARES,
    TEAL,
    TOKEN_COLOURS,
    VIOLET,
    WALNUT,
    WHITE,
)
from bot.picture.canvas.pen import Pen, oval, rounded, symmetric
from bot.picture.players.faces import SIDE, Face
from engine.strategy import Level

_ZOOM = 3
_EDGE = 0.04
_ORANGE, _CREAM = TOKEN_COLOURS[5], SQUARES[0]


@cache
def computer_face(level: Level) -> Face:
    draw, ground = {
        Level.EASY: (_draw_snail, BLUE.pale),
        Level.NORMAL: (_draw_fox, TEAL.pale),
        Level.HARD: (_draw_owl, VIOLET.pale),
    }[level]
    image = Image.new("RGB", (SIDE * _ZOOM, SIDE * _ZOOM), ground)
    draw(Pen.on(image, _ZOOM).at(SIDE / 2 * (1 + 1j), SIDE / 2))
    return Face.of(image.reduce(_ZOOM))


def _both_sides(pen: Pen) -> Iterator[Pen]:
    return (pen.at(0, mirrored=mirrored) for mirrored in (False, True))


def _draw_eye(pen: Pen, centre: complex, radius: float) -> None:
    pen.disc(centre, radius, INK)
    pen.disc(centre + radius * (0.3 - 0.35j), radius * 0.32, WHITE)


def _draw_snail(pen: Pen) -> None:
    pen.shape(oval(1.1j, 1.5, 0.6), GREEN.main)
    eyes = (0.15 - 0.47j, 0.52 - 0.38j)
    for eye, root in zip(eyes, (0.3, 0.46), strict=True):
        pen.line((eye, root), GOLD.dark, 0.1 + 2 * _EDGE)
        pen.line((eye, root), GOLD.light, 0.1)
    neck = (0.1 + 0.3j, 0.06 - 0.16j, 0.72 - 0.16j, 0.7 + 0.35j, 0.5 + 0.64j)
    pen.shape(rounded((*neck, -0.5 + 0.64j, -0.85 + 0.5j), 3), GOLD.light, GOLD.dark, _EDGE)
    shell = pen.at(-0.3 + 0.08j, 0.42)
    shell.disc(0, 1.1, PINK.dark)
    shell.disc(0, 1, PINK.main)
    along = np.linspace(0.08, 1, 50)
    shell.line(along * np.exp(1j * (11 * along - 9.8)), PINK.dark, 0.12)
    for eye in eyes:
        pen.disc(eye, 0.19, GOLD.dark)
        pen.disc(eye, 0.155, WHITE)
        _draw_eye(pen, eye + 0.02 + 0.02j, 0.095)
    pen.line(oval(0.44 + 0.1j, 0.13, 0.12)[2:15], INK, 0.05)


def _draw_fox(pen: Pen) -> None:
    pen.shape(oval(1j, 0.55, 0.6), _ORANGE, WALNUT.dark, _EDGE)
    pen.shape(oval(0.9j, 0.26, 0.45), _CREAM)
    for side in _both_sides(pen):
        ear = np.array((0.08 - 0.33j, 0.52 - 0.72j, 0.56 - 0.72j, 0.62 - 0.05j))
        side.shape(ear, _ORANGE, WALNUT.dark, _EDGE)
        side.shape((0.28 - 0.33j, 0.49 - 0.55j, 0.52 - 0.2j), WALNUT.dark)
    half = np.array(
        (0.4 - 0.42j, 0.62 - 0.08j, 0.78 + 0.16j, 0.78 + 0.16j, 0.5 + 0.42j, 0.1 + 0.68j)
    )
    pen.shape(rounded(symmetric(half)), _ORANGE, WALNUT.dark, _EDGE)
    cheek = (0.76 + 0.16j, 0.76 + 0.16j, 0.5 + 0.41j, 0.12 + 0.66j, -0.1 + 0.66j, 0.1 + 0.42j)
    for side in _both_sides(pen):
        side.shape(rounded((*cheek, 0.2 + 0.12j)), _CREAM)
        side.line((0.18 - 0.16j, 0.36 - 0.2j), WALNUT.dark, 0.045)
    for across in (-0.28, 0.28):
        _draw_eye(pen, across + 0.04j, 0.11)
    pen.shape(rounded((-0.19 + 0.36j, 0.19 + 0.36j, 0.6j)), INK)


def _draw_owl(pen: Pen) -> None:
    pen.shape(oval(0.85j, 0.72, 0.8), WALNUT.main, WALNUT.dark, _EDGE)
    pen.shape(oval(0.95j, 0.46, 0.55), OAK.light)
    for feather in (-0.2 + 0.64j, 0.2 + 0.64j, 0.76j):
        pen.line((feather - 0.07, feather + 0.07j, feather + 0.07), WALNUT.dark, 0.04)
    half = np.array(
        (0.25 - 0.52j, 0.58 - 0.72j, 0.58 - 0.72j, 0.62 - 0.4j, 0.8 + 0.1j, 0.45 + 0.5j)
    )
    pen.shape(rounded(symmetric(half)), WALNUT.main, WALNUT.dark, _EDGE)
    for across in (-0.3, 0.3):
        pen.disc(across, 0.36, _CREAM)
        pen.disc(across, 0.26, WALNUT.dark)
        pen.disc(across, 0.23, GOLD.main)
        _draw_eye(pen, across, 0.145)
    for side in _both_sides(pen):
        side.shape((-0.1j, 0.3 - 0.27j, 0.62 - 0.46j, 0.25 - 0.39j, -0.26j), WALNUT.dark)
    pen.shape((0.08j, 0.11 + 0.2j, 0.45j, -0.11 + 0.2j), _ORANGE, WALNUT.dark, 0.03)
