"""The throws on offer, in a tray of the colour of the player on turn.

They are white and upright, because nobody has taken them yet. The last roll's dice, above the tray,
are smaller and have the roller's colour.
"""

from functools import lru_cache

import numpy as np

from bot.picture.canvas.colours import DIE_COLOURS, GOLD, INK, WHITE
from bot.picture.canvas.pen import Pen
from bot.picture.canvas.sprites import Sprite, Stamp, make_sprite
from bot.picture.moves.dice import ROOM_ABOVE_TRAY, ROOM_TOP, ROOM_WIDTH, die_sprite, packed
from engine import Game
from engine.dice import Faces

# In pixels. Each throw has a slot, in the order of the buttons.
_HALF_WIDTH, _SLOT_HEIGHT, _RIM = 30, 68, 4
_TOP_MIDDLE = complex(1 + ROOM_WIDTH / 2, ROOM_TOP + ROOM_ABOVE_TRAY + 2)
_LONE_DIE, _TOTAL_HEIGHT = 52, 20
_ROOM_ABOVE_TOTAL = 54 + 30j
# From the middle of a slot. In a top corner it would seem to belong to the throw above.
_SPARKLE = 21 + 28j


def tray_stamps(game: Game) -> list[Stamp]:
    """Throws that were left over lie on a dark ground. A new one that joins them sparkles."""
    token, left, count = game.current.token, len(game.left_over), len(game.throws)
    middles = [_TOP_MIDDLE + 1j * (_RIM + _SLOT_HEIGHT * (slot + 0.5)) for slot in range(count)]
    stamps = [Stamp.around(sum(middles) / count, _tray_sprite(token, left, count))]
    for slot, (middle, faces) in enumerate(zip(middles, game.throws, strict=True)):
        ink = DIE_COLOURS[token][2] if slot >= left else WHITE
        stamps += _throw_stamps(middle, faces, game.rules.dice.sides, ink)
    if left:
        stamps += [Stamp.around(at + _SPARKLE, _sparkle_sprite()) for at in middles[left:]]
    return stamps


def _throw_stamps(middle: complex, faces: Faces, sides: int, ink: str) -> list[Stamp]:
    """Several dice have their total under them, because the marks on the board show totals."""
    if len(faces) == 1:
        return [Stamp.around(middle, die_sprite(None, sides, faces[0], _LONE_DIE))]
    size, places = packed(len(faces), _ROOM_ABOVE_TOTAL)
    dice = [
        Stamp.around(middle - 14j + place, die_sprite(None, sides, face, size))
        for place, face in zip(places, faces, strict=True)
    ]
    return [*dice, Stamp.around(middle + 14j, _total_sprite(sum(faces), ink))]


@lru_cache(maxsize=24)
def _tray_sprite(token: int, left: int, count: int) -> Sprite:
    colour = DIE_COLOURS[token][0]
    half = complex(_HALF_WIDTH, _SLOT_HEIGHT * count / 2 + _RIM)

    def paint(pen: Pen) -> None:
        pen.box(-half, half, colour, (13,) * 4)
        for slot in range(left):
            start = -half + complex(3, _RIM + _SLOT_HEIGHT * slot)
            pen.box(start, start + complex(2 * _HALF_WIDTH - 6, _SLOT_HEIGHT - 2), INK, (9,) * 4)

    return make_sprite(half, paint)


@lru_cache(maxsize=128)
def _total_sprite(total: int, ink: str) -> Sprite:
    height = min(_TOTAL_HEIGHT, 56 / len(str(total)))
    return make_sprite(
        complex(_HALF_WIDTH, _TOTAL_HEIGHT * 0.7),
        lambda pen: pen.write(str(total), 0, height, ink, WHITE + "00"),
    )


@lru_cache(maxsize=1)
def _sparkle_sprite() -> Sprite:
    star = np.exp(0.25j * np.pi * np.arange(8)) * np.tile((1, 0.42), 4)

    def paint(pen: Pen) -> None:
        pen.shape(star * 13, GOLD.main, INK, 1.5)
        pen.shape(star * 7, WHITE)

    return make_sprite(16 + 16j, paint)
