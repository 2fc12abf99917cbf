"""What lies under the jumps: the jungle, the starting lane and the winding road of squares."""

from collections.abc import Mapping
from random import Random

import numpy as np

from bot.picture.board.routes import arc
from bot.picture.canvas.colours import KERB, LEAVES, SQUARES
from bot.picture.canvas.grid import HEIGHT, LANE_WIDTH, MARGIN, WIDTH, Grid
from bot.picture.canvas.pen import Pen, ribbon
from bot.picture.players.tokens import token_outline
from engine.rules import MAX_PLAYERS


def draw_jungle(pen: Pen, grid: Grid) -> None:
    """Ferns above the lane, and wherever the top row stops short."""
    for root, tip, bow, shade in (
        (-10 + 150j, 62 - 5j, 18, 0),
        (5 + 330j, 30 + 70j, 16, 1),
        (52 + 340j, 26 + 170j, -16, 2),
    ):
        draw_fern(pen, root, tip, bow, LEAVES[shade])
    random = Random(grid.size)
    for colour in LEAVES[:2]:
        for square in range(grid.size + 1, grid.rows * grid.columns + 1):
            root = grid.corner(square) + complex(grid.width * random.random(), grid.height * 1.2)
            tip = root + grid.height * complex(random.uniform(-0.7, 0.7), -random.uniform(0.9, 1.2))
            draw_fern(
                pen, root, complex(min(tip.real, WIDTH), tip.imag), grid.height * 0.12, colour
            )


def draw_workers(pen: Pen, grid: Grid) -> None:
    top = complex(MARGIN, grid.lane_spot(0).imag - LANE_WIDTH / 2 - 2)
    bottom = min(grid.origin.imag + grid.height, HEIGHT)
    radius = LANE_WIDTH / 2
    door = min(grid.height, 58)
    for drop, colour in ((_kerb(grid) * 1j, KERB), (0, SQUARES[1])):
        end = complex(MARGIN + LANE_WIDTH, bottom)
        pen.box(top + drop, end + drop, colour, (radius, radius, 0, radius))
        start = complex(MARGIN + radius, bottom - door)
        pen.box(start + drop, complex(grid.origin.real, bottom) + drop, colour, (0, 0, 0, 0))
    for token in range(MAX_PLAYERS):
        pen.at(grid.lane_spot(token), 9).shape(token_outline(token), KERB, KERB, 0.15)
    arrow = pen.at(complex(MARGIN + radius + 4, bottom - 25), 8)
    arrow.line((-1.2, 1.2), LEAVES[2], 0.55)
    arrow.line((0.3 - 1j, 1.3, 0.3 + 1j), LEAVES[2], 0.55)


def square_colour(square: int) -> str:
    return SQUARES[1 - square % 2]


def draw_road(pen: Pen, grid: Grid, tints: Mapping[int, str]) -> None:
    """Rows join only where play turns from one to the next, which shows the way to go."""
    drop = 1j * _kerb(grid)
    for square in range(1, grid.size + 1):
        corner = grid.corner(square)
        pen.box(corner + drop, corner + grid.extent + drop, KERB, _corners(grid, square))
    inset = grid.gap / 2
    for square in range(1, grid.size + 1):
        corner, radii = grid.corner(square), _corners(grid, square)
        turns = square % grid.columns == 0 and square < grid.size
        pen.box(corner - 1j * grid.gap * turns, corner + grid.extent, square_colour(square), radii)
        if square in tints:
            radii = [max(radius - inset, grid.digit_height * 0.4) for radius in radii]
            start, end = corner + inset * (1 + 1j), corner + grid.extent - inset * (1 + 1j)
            pen.box(start, end, tints[square], radii)


def _kerb(grid: Grid) -> int:
    return grid.gap // 2


def _corners(grid: Grid, square: int) -> list[float]:
    """The road is rounded on the outside of each bend, and where it ends."""
    radius = (grid.digit_height - 9) * 2.6
    ahead_top = radius * (square == grid.size)
    ahead_bottom = radius * (square % grid.columns == 0 or square == grid.size)
    behind_top = radius * (square % grid.columns == 1 and square > 1)
    if grid.heading(square) > 0:
        return [behind_top, ahead_top, ahead_bottom, 0]
    return [ahead_top, behind_top, 0, ahead_bottom]


def draw_fern(pen: Pen, root: complex, tip: complex, bow: float, colour: str) -> None:
    stem = arc(root, tip, bow, 10)
    size = abs(tip - root)
    pen.shape(ribbon(stem, size * 0.006), colour)
    blade = np.sin(np.linspace(0, np.pi, 9)) ** 0.9
    for n in range(1, len(stem)):
        ahead = (stem[n] - stem[n - 1]) / abs(stem[n] - stem[n - 1])
        reach = size * (0.2 - 0.012 * n)
        for turn in (0.6 + 0.8j, 0.6 - 0.8j) if n < len(stem) - 1 else (1,):
            leaf = arc(stem[n], stem[n] + ahead * turn * reach, reach * 0.06, len(blade))
            pen.shape(ribbon(leaf, blade * reach * 0.17), colour)
