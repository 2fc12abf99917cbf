"""Marks where each throw on offer ends. All are marked alike, so none looks the better."""

from cmath import phase, rect
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, product
from typing import NamedTuple

from bot.picture.canvas.colours import DIE_COLOURS, INK, TOKEN_COLOURS, WHITE
from bot.picture.canvas.emblems import POWER_UP_REACH, draw_bolt
from bot.picture.canvas.grid import HEIGHT, WIDTH, Grid
from bot.picture.canvas.pen import Pen
from bot.picture.canvas.sprites import Sprite, Stamp, make_sprite
from bot.picture.moves.dice import ROOM_HEIGHT, ROOM_TOP, ROOM_WIDTH, draw_pips
from bot.picture.players.placement import arrange
from bot.picture.players.tokens import without_numbers
from engine import Game
from engine.game import pick_of

# A badge's height, in pixels, where it has a square to itself.
_SMALLEST, _LARGEST = 28, 56
# It shrinks to this to share a square. Its digits are then as high as the smallest squares' own.
_SQUEEZED = 20
# How far a badge may reach over its square's edge, in pixels: to the frame, or if need be further.
_SPILLS = (4, 9)
# Offsets to try for a badge with no room on its square, nearest first, in quarters of its height.
_STEPS = sorted((complex(x, y) for x in range(-20, 21) for y in range(-20, 21)), key=abs)


class Mark(NamedTuple):
    """Where a throw of this total ends, played with or without a Double."""

    square: int
    total: int
    double: bool


class _Box(NamedTuple):
    middle: complex
    half: complex

    def touches(self, other: "_Box") -> bool:
        apart, reach = self.middle - other.middle, self.half + other.half
        return abs(apart.real) < reach.real and abs(apart.imag) < reach.imag

    def is_free(self, taken: Sequence["_Box"]) -> bool:
        (x, y), half = (self.middle.real, self.middle.imag), self.half
        inside = half.real <= x <= WIDTH - half.real and half.imag <= y <= HEIGHT - half.imag
        return inside and not any(map(self.touches, taken))


_DICE_AND_TRAY = _Box(0, complex(ROOM_WIDTH, ROOM_TOP + ROOM_HEIGHT))


def marks_of(game: Game) -> list[Mark]:
    """In the order of their squares. There are none unless a player has throws to pick from."""
    listed = {pick.roll: pick for pick in game.picks}
    # The game lists only one of two throws that come to the same, but both lie in the tray.
    rolls = {replace(roll, keep=keep) for roll in listed for keep in range(len(game.throws))}
    picks = (listed.get(roll) or pick_of(game, roll) for roll in rolls)
    return sorted({Mark(pick.end, sum(pick.faces), pick.roll.double) for pick in picks})


def mark_stamps(
    grid: Grid,
    game: Game,
    marks: Sequence[Mark],
    squares: Mapping[int, int],
    with_faces: Collection[int] = (),
) -> tuple[list[Stamp], list[Stamp]]:
    """A frame round each marked square, to lie under the tokens, and a badge for each mark.

    A badge stands on its square, clear of the number, the tokens and any power-up. Only where the
    smallest would not fit does it stand nearby, with a pointer.
    """
    token = game.current.token
    places, _ = arrange(grid, squares, with_faces, [mark.square for mark in marks])
    ends = {m.square: grid.corner(m.square) + grid.extent / 2 for m in marks if m.square}
    taken = [_Box(at, size * (0.56 + 0.56j)) for at, size in places.values()]
    taken += [_Box((a + b) / 2, (b - a) / 2) for a, b in map(grid.number_box, ends)]
    emblem = grid.unit * POWER_UP_REACH * (1 + 1j)
    taken += [_Box(grid.spot(square), emblem) for square, _ in game.power_ups]
    taken.append(_DICE_AND_TRAY)
    frame = _frame_sprite(token, grid.extent)
    under = [Stamp.around(middle, frame) for middle in ends.values()]
    tallest = min(_LARGEST, max(_SMALLEST, 2 * round(grid.unit * 0.33)))
    # Among small squares, a white die with pips is lost in the numbers round it.
    pips = (game.rules.dice.count, game.rules.dice.sides) == (1, 6) and tallest > _SMALLEST
    boxes: dict[Mark, _Box] = {}
    for square, together in groupby(marks, lambda mark: mark.square):
        if square:
            boxes |= _on_square(grid, list(together), tallest, [*taken, *boxes.values()])
    for mark in marks:
        if mark not in boxes:
            spot = grid.spot(mark.square) if mark.square else grid.lane_spot(token)
            half = _half_badge(mark.total, _SMALLEST, double=mark.double)
            at = _nearby(spot, half, [*taken, *boxes.values()])
            boxes[mark] = _Box(at, half)
            under.append(
                Stamp.around((at + spot) / 2, _pointer_sprite(token, spot - at, _SMALLEST))
            )
    badges = []
    for mark in marks:
        at, half = boxes[mark]
        badge = _badge_sprite(token, mark.total, int(2 * half.imag), double=mark.double, pips=pips)
        badges.append(Stamp.around(at, badge))
    return [without_numbers(grid, stamp) for stamp in under], badges


def _on_square(
    grid: Grid, marks: Sequence[Mark], tallest: int, taken: Sequence[_Box]
) -> dict[Mark, _Box]:
    """Places for the badges of one square, as large as lets all fit, or else for the most."""
    square = marks[0].square
    reach = _Box(grid.corner(square) + grid.extent / 2, grid.extent / 2 + _SPILLS[-1] * (1 + 1j))
    near = list(filter(reach.touches, taken))
    most: dict[Mark, _Box] = {}
    for spill, height in product(_SPILLS, range(tallest, _SQUEEZED - 1, -2)):
        boxes: dict[Mark, _Box] = {}
        for mark in marks:
            half = _half_badge(mark.total, height, double=mark.double)
            places = _places(grid, square, half, spill, alone=len(marks) == 1)
            in_the_way = [*near, *boxes.values()]
            if box := next((box for box in places if box.is_free(in_the_way)), None):
                boxes[mark] = box
        if len(boxes) == len(marks):
            return boxes
        most = max(most, boxes, key=len)
    return most


def _places(grid: Grid, square: int, half: complex, spill: int, *, alone: bool) -> Iterator[_Box]:
    """Where a token would stand, for a lone badge. Then under the number, and along the edges."""
    corner, spot = grid.corner(square), grid.spot(square)
    first = corner + half - spill * (1 + 1j)
    last = corner + grid.extent - half + spill * (1 + 1j)
    level = min(last.imag, max(spot.imag, grid.number_box(square)[1].imag + half.imag + 1))
    if alone:
        yield _Box(complex(min(round(spot.real), last.real), round(level)), half)
    for y in (level, last.imag, first.imag):
        for x in (first.real, first.real + spill, last.real, (first.real + last.real) / 2):
            yield _Box(complex(round(x), round(y)), half)


def _nearby(wanted: complex, half: complex, taken: Sequence[_Box]) -> complex:
    places = (wanted + step * half.imag / 2 for step in _STEPS)
    return next((at for at in places if _Box(at, half).is_free(taken)), wanted)


def _half_badge(total: int, height: int, *, double: bool) -> complex:
    return complex(round(height * (0.35 + 0.15 * len(str(total)) + 0.2 * double)), height / 2)


@lru_cache(maxsize=256)
def _badge_sprite(token: int, total: int, height: int, *, double: bool, pips: bool) -> Sprite:
    """It shows the total, in pips or digits. With a Double it is dark, and has a bolt."""
    half = _half_badge(total, height, double=double)
    rim, _, ink = DIE_COLOURS[token]
    if double:
        fill, ink = INK, WHITE
    elif pips:
        fill, ink = WHITE, INK
    else:
        rim, fill = INK, rim
    layers = ((INK if pips else WHITE, 0), (rim, height * 0.04), (fill, height * 0.11))

    def paint(pen: Pen) -> None:
        for colour, inset in layers:
            corner = half - inset * (1 + 1j)
            pen.box(-corner, corner, colour, (height * 0.28 - inset,) * 4)
        middle = height * 0.2 * double
        if pips:
            draw_pips(pen.at(middle, height * 0.43), total, ink)
        else:
            pen.write(str(total), middle, height * 0.56, ink, fill)
        if double:
            draw_bolt(pen.at(height * 0.36 - half.real, height * 0.35))

    return make_sprite(half, paint)


@lru_cache(maxsize=32)
def _frame_sprite(token: int, extent: complex) -> Sprite:
    """It lies on the square's edge, clear of the number."""
    out = 3 if extent.imag < 40 else 4
    layers = ((INK, out), (TOKEN_COLOURS[token], out - 1), (WHITE + "00", 2 - out))

    def paint(pen: Pen) -> None:
        for colour, grown in layers:
            corner = extent / 2 + grown * (1 + 1j)
            pen.box(-corner, corner, colour, (3 + grown,) * 4)

    return make_sprite(extent / 2 + out * (1 + 1j), paint)


@lru_cache(maxsize=32)
def _pointer_sprite(token: int, way: complex, height: int) -> Sprite:
    """A pointer from a badge to its square. The sprite's centre is halfway between the two."""
    side = rect(0.22 * height, phase(way)) * 1j
    outline = (-way / 2 + side, way / 2, -way / 2 - side)
    reach = complex(abs(way.real), abs(way.imag)) / 2 + height * (0.3 + 0.3j)
    return make_sprite(reach, lambda pen: pen.shape(outline, TOKEN_COLOURS[token], INK, 1.5))
