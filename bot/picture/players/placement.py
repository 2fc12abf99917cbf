"""Where the tokens stand, however many share a square."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from math import ceil

import numpy as np

from bot.picture.canvas.colours import INK, WHITE
from bot.picture.canvas.grid import HEIGHT, WIDTH, Grid
from bot.picture.canvas.pen import Pen
from bot.picture.canvas.sprites import Sprite, Stamp, make_sprite
from bot.picture.players.faces import NO_FACES, Faces
from bot.picture.players.frames import SMALLEST_WITH_FACE, face_stamps
from bot.picture.players.tokens import (
    clearing,
    crown_sprite,
    halo_sprite,
    token_sprite,
    without_numbers,
)

_LANE_SIZE = 38
_SMALLEST = 24
# How far apart tokens on one square stand, as a fraction of their size.
_PITCH = 0.8
_BUBBLE_SIZE = 26
# A face that has a square to itself is this much larger than a plain token, up to a limit.
_FACE_GROWTH, _LARGEST_FACE = 1.28, 88
# A frame fills more of its size than a plain token, so its halo can lie closer.
_FACE_HALO = 0.88


def token_size(grid: Grid) -> int:
    """The size of a token that has a square to itself."""
    return max(22, 2 * round(grid.unit * 0.33))


@lru_cache(maxsize=32)
def lone_size(grid: Grid, *, with_face: bool) -> int:
    """The same, for a token that may have a face. Small squares have no room to show it."""
    size = token_size(grid)
    grown = min(2 * round(size * _FACE_GROWTH / 2), _LARGEST_FACE)
    return grown if with_face and grown >= SMALLEST_WITH_FACE else size


def figure_stamps(at: complex, token: int, size: int, faces: Faces) -> list[Stamp]:
    """One token, with its face if it has one and is large enough."""
    if _shows_face(token, size, faces):
        return face_stamps(at, token, size, faces[token])
    return [Stamp.around(at, token_sprite(token, size))]


def _shows_face(token: int, size: int, faces: Faces) -> bool:
    return token in faces and size >= SMALLEST_WITH_FACE


def token_stamps(
    grid: Grid,
    squares: Mapping[int, int],
    on_turn: int | None = None,
    winner: int | None = None,
    faces: Faces = NO_FACES,
    badges: Sequence[int] = (),
) -> list[Stamp]:
    """`squares` has each token's square; `on_turn` and `winner` are tokens too."""
    places, bubbles = arrange(grid, squares, faces, badges)
    stamps = []
    if on_turn is not None:
        at, size = places[on_turn]
        if _shows_face(on_turn, size, faces):
            halo = Stamp.around(at, halo_sprite(on_turn, round(size * _FACE_HALO)))
            stamps.append(without_numbers(grid, halo))
        else:
            stamps.append(Stamp.around(at, halo_sprite(on_turn, size)))
    for token, (at, size) in places.items():
        stamps += figure_stamps(at, token, size, faces)
    if winner is not None:
        at, size = places[winner]
        stamps.append(Stamp.around(at + size * (0.26 - 0.48j), crown_sprite(size)))
    clearings = []
    for token, (at, size) in places.items():
        # A face stands out from any snake or ladder, so only its halo needs a margin.
        if squares[token] and not _shows_face(token, size, faces):
            clearings.append(clearing(grid, at, token, size, haloed=token == on_turn))
        elif squares[token] and token == on_turn:
            clearings.append(clearing(grid, at, token, round(size * _FACE_HALO), haloed=True))
    return clearings + bubbles + stamps


def arrange(
    grid: Grid,
    squares: Mapping[int, int],
    with_faces: Collection[int] = (),
    badges: Sequence[int] = (),
) -> tuple[dict[int, tuple[complex, int]], list[Stamp]]:
    """Each token's middle and size, and a speech bubble for each crowd too big for its square.

    `badges` has the square of each throw's badge. Tokens there stand aside to leave it room.
    """
    crowds = defaultdict(list)
    for token, square in sorted(squares.items()):
        crowds[square].append(token)
    places = {token: (grid.lane_spot(token), _LANE_SIZE) for token in crowds.pop(0, ())}
    taken = [grid.spot(square) for square in {*crowds, *badges} if square]
    taken += [at for at, _ in places.values()]
    bubbles = []
    for square, tokens in crowds.items():
        size = lone_size(grid, with_face=tokens[0] in with_faces)
        count = len(tokens) + badges.count(square)
        if count == 1 and size > token_size(grid):
            spots = [_face_spot(grid, square, size)]
        elif fitted := _fit(grid, square, count):
            spots, size = fitted[0][-len(tokens) :], fitted[1]
        else:
            bubble, spots = _bubble(grid, square, len(tokens), taken)
            size = _BUBBLE_SIZE
            bubbles.append(bubble)
            taken += spots
        places |= {token: (at, size) for token, at in zip(tokens, spots, strict=True)}
    return places, bubbles


@lru_cache(maxsize=512)
def _face_spot(grid: Grid, square: int, size: int) -> complex:
    """Towards the bottom right, as far as it takes to clear the square's number."""
    spot, number = grid.spot(square), grid.number_box(square)[1]
    right = grid.corner(square).real + grid.width - size * 0.44
    across = max(spot.real, min(number.real + size / 2, right))
    beside = across >= number.real + size * 0.4
    return complex(across, spot.imag if beside else max(spot.imag, number.imag + size / 2))


def _fit(grid: Grid, square: int, count: int) -> tuple[list[complex], int] | None:
    """Places and a size for `count` tokens on one square, or None if they do not fit.

    They are as large as will fit in one row under the square's number and a second row beside it.
    """
    largest = token_size(grid)
    corner = grid.corner(square)
    spot, number = grid.spot(square) - corner, grid.number_box(square)[1] - corner
    if count == 1:
        return [corner + complex(spot.real, max(spot.imag, number.imag + largest / 2 - 3))], largest
    beside = grid.width - number.real
    for size in range(largest, min(largest, _SMALLEST) - 1, -2):
        pitch = size * (_PITCH if size <= _SMALLEST else 0.94)
        spill = 10 if size <= _SMALLEST else 4
        low = min(count, int((grid.width + spill - size) / pitch) + 1)
        high = count - low
        if high and (
            grid.height < 1.9 * size or size + (high - 1) * pitch > beside + 4 * (high > 1)
        ):
            continue
        level = grid.height - size / 2 - 2 if high else max(spot.imag, number.imag + size / 2 - 1)
        top_right = corner + complex(grid.width - size / 2 + (1 if high > 1 else -3), level - size)
        middle = corner + complex(grid.width / 2, level)
        upper = [top_right - pitch * n for n in reversed(range(high))]
        return upper + [middle + pitch * (n - (low - 1) / 2) for n in range(low)], size
    return None


def _bubble(
    grid: Grid, square: int, count: int, taken: list[complex]
) -> tuple[Stamp, list[complex]]:
    columns = count if count <= 3 else ceil(count / 2)
    half = complex(columns, ceil(count / columns)) * _BUBBLE_SIZE / 2 + (4 + 4j)
    spot = grid.spot(square)
    slide, across = half.real - 14, half.real + round(grid.width * 0.6) + 2
    offsets = [
        complex(x, y)
        for y in (half.imag + 14, -half.imag - round(grid.height * 0.75))
        for x in (0, slide, -slide)
    ] + [complex(x, y) for x in (across, -across) for y in (0, half.imag - 12, 12 - half.imag)]

    def harm(offset: complex) -> int:
        at = spot + offset
        inside = (
            half.real < at.real < WIDTH - half.real and half.imag < at.imag < HEIGHT - half.imag
        )
        return 100 * (not inside) + sum(
            abs((other - at).real) < half.real + 13 and abs((other - at).imag) < half.imag + 13
            for other in taken
            if other != spot
        )

    offset = min(offsets, key=harm)
    first = spot + offset - half + (4 + _BUBBLE_SIZE / 2) * (1 + 1j)
    spots = [first + complex(n % columns, n // columns) * _BUBBLE_SIZE for n in range(count)]
    return Stamp.around(spot + offset, _bubble_sprite(half, -offset)), spots


@lru_cache(maxsize=16)
def _bubble_sprite(half: complex, tip: complex) -> Sprite:
    inner = half - (12 + 12j)
    root = complex(
        np.clip(tip.real, -inner.real, inner.real), np.clip(tip.imag, -inner.imag, inner.imag)
    )
    side = 9j * (tip - root) / abs(tip - root)

    def paint(pen: Pen) -> None:
        for colour, edge in ((INK, 2), (WHITE, 0)):
            grown = half + edge * (1 + 1j)
            pen.box(-grown, grown, colour, (10 + edge,) * 4)
            pen.shape((root + side, tip, root - side), colour, colour, edge)
        pen.disc(tip, 5, INK)

    reach = complex(max(half.real, abs(tip.real)), max(half.imag, abs(tip.imag)))
    return make_sprite(reach + (6 + 6j), paint)
