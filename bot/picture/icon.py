"""The bot's icon. To draw it again: `python -m bot.picture.icon docs/icon.png`."""

import sys
from io import BytesIO
from pathlib import Path

import numpy as np
from PIL import Image

from bot.picture.board.jumps import draw_ladder, draw_snake
from bot.picture.canvas import colours
from bot.picture.canvas.pen import Curve, Pen

SIDE = 512
_ZOOM = 3


def _winding() -> Curve:
    """An S, from its head to its tail."""
    turn = np.exp(1j * np.linspace(0, np.pi, 40))
    first, second = -45 - 58j - 72j * turn.conj(), 45 + 86j - 72j * turn
    return np.concatenate(([40 - 130j], first, second, [-20 + 162j, -115 + 135j]))


def draw_icon() -> bytes:
    """A square PNG. All that matters is inside the circle that Discord crops it to."""
    image = Image.new("RGB", (SIDE * _ZOOM, SIDE * _ZOOM), colours.NIGHT)
    pen = Pen.on(image, _ZOOM).at(SIDE / 2 * (1 + 1j))
    draw_ladder(pen, np.array([70 + 280j, 135 - 280j]), 370, colours.GOLD)
    draw_snake(pen, _winding() * 0.88 - 62 + 5j, 245, colours.CORAL)
    image.reduce(_ZOOM).save(file := BytesIO(), "PNG")
    return file.getvalue()


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(draw_icon())
