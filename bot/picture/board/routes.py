"""The line that each jump takes. The art, the trail and the replay all follow the same one."""

from collections import Counter
from collections.abc import Iterator
from itertools import product

import numpy as np

from bot.picture.canvas.grid import HEIGHT, MARGIN, WIDTH, Grid
from bot.picture.canvas.pen import Curve, spaced
from engine import Board, Jump, JumpKind

_POINTS = 48
_ALONG = np.linspace(0, 1, _POINTS)
# When jumps meet on one square, each is moved by one of these offsets so that they do not overlap.
# They are fractions of the square's width and height.
_LANDINGS = (0, -0.36 + 0.08j, 0.2 - 0.28j)


def plan_routes(
    board: Board, grid: Grid, jumps: list[Jump], emblems: list[int]
) -> dict[int, Curve]:
    """A line for each of `jumps`, by its first square, that hides as little as it can."""
    taken = Counter(jump.start for jump in board.jumps)
    taken[board.size] += 1
    clutter = _Clutter()
    for square in range(1, board.size + 1):
        clutter.add_box(*grid.number_box(square), 3)
    for square in {*emblems, *taken, *(jump.end for jump in jumps)}:
        reach = grid.unit * (0.25 + 0.25j)
        clutter.add_box(grid.spot(square) - reach, grid.spot(square) + reach, 4)
    routes = {}
    for jump in sorted(jumps, key=lambda jump: jump.kind == JumpKind.SNAKE):
        shift = complex(_LANDINGS[taken[jump.end] % len(_LANDINGS)])
        taken[jump.end] += 1
        end = grid.spot(jump.end) + complex(shift.real * grid.width, shift.imag * grid.height)
        choices = np.array(list(_choices(jump, grid.spot(jump.start), end, grid, bool(shift))))
        route = choices[clutter.cheapest(choices, grid.unit * 0.15)]
        clutter.add_line(route, grid.unit * 0.15)
        routes[jump.start] = spaced(route, _POINTS)
    return routes


def arc(start: complex, end: complex, rise: float, points: int = _POINTS) -> Curve:
    """A curve that bows upwards by `rise`, or to the left if it runs straight up or down."""
    along = np.arange(points) / (points - 1)
    sideways = 1j * (end - start) / (abs(end - start) or 1)
    if (sideways.imag, sideways.real) > (0, 0):
        sideways = -sideways
    return np.asarray(start + (end - start) * along + sideways * rise * 4 * along * (1 - along))


def _choices(jump: Jump, start: complex, end: complex, grid: Grid, shared: bool) -> Iterator[Curve]:
    level = grid.row(jump.start) == grid.row(jump.end)
    if jump.kind == JumpKind.SNAKE:
        span = abs(end - start)
        bends = max(2, round(span / grid.unit / 1.25))
        swing = min(grid.unit * (0.15 if level else 0.27), span * 0.13)
        # The neck leaves nearly straight, so that the head stays on its square.
        envelope = np.minimum(1, 0.35 + _ALONG * bends)
        for count in (bends, bends + 1):
            wave = np.sin(np.pi * count * _ALONG) * envelope * 1j * (end - start) / span
            for bow in (0,) if level else (0, 0.05, -0.05, 0.11, -0.11, 0.2, -0.2):
                for side in (swing, -swing):
                    yield (
                        arc(start, end, bow * min(span, grid.unit * 5))
                        + wave * side * bends / count
                    )
    elif jump.kind == JumpKind.LADDER:
        # The foot stands well inside its square, whichever way the ladder leans.
        back = (start - end) / abs(start - end) * grid.unit * 0.14
        shifts = [grid.width * fraction for fraction in (0, 0.1, -0.1, -0.2)]
        for foot, top in product(shifts, shifts[:1] if shared else shifts[:3]):
            yield arc(
                start + back + foot,
                end + top,
                min(grid.unit * 0.14, abs(end - start) * 0.06) * level,
            )
    else:
        yield arc(start, end, grid.unit * (0.2 if jump.kind == JumpKind.TRAMPOLINE else -0.16))


class _Clutter:
    """A coarse map of how much a jump would hide in each place."""

    _CELL = 5

    def __init__(self) -> None:
        self._map = np.full((HEIGHT // self._CELL, WIDTH // self._CELL), 50.0)
        rim = 2 * MARGIN // self._CELL
        self._map[rim:-rim, 15:-rim] = 0

    def add_box(self, start: complex, end: complex, weight: float) -> None:
        start, end = start / self._CELL, end / self._CELL
        rows = slice(max(0, int(start.imag) - 1), int(end.imag) + 2)
        self._map[rows, max(0, int(start.real) - 1) : int(end.real) + 2] += weight

    def add_line(self, curve: Curve, reach: float) -> None:
        for point in curve.tolist():
            self.add_box(point - reach * (1 + 1j), point + reach * (1 + 1j), 1)

    def cheapest(self, curves: Curve, reach: float) -> int:
        """The index of the curve that hides least, if each is drawn `reach` wide on either side."""
        points = (curves[..., None] + reach * np.array((0, 1, -1, 1j, -1j))) / self._CELL
        cells = points.imag.astype(int), points.real.astype(int)
        places = np.ravel_multi_index(cells, self._map.shape, mode="clip")
        return int(self._map.take(places).sum(axis=(1, 2)).argmin())
