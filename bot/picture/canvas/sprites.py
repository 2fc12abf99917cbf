"""Small drawings with soft edges, laid on palette pixels without going back to RGB."""

from collections.abc import Callable, Iterable
from math import ceil
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bot.picture.canvas.palette import OPACITIES, Pixels, blend_table, nearest
from bot.picture.canvas.pen import Pen

_ZOOM = 4

# Each pixel holds its opacity and colour as an offset into `blend_table`. Adding the colour beneath
# gives the index of the blended colour.
Sprite = NDArray[np.uint32]
OPACITY_BITS = 0xFF << 16


class Stamp(NamedTuple):
    sprite: Sprite
    left: int
    top: int

    @classmethod
    def around(cls, centre: complex, sprite: Sprite) -> "Stamp":
        height, width = sprite.shape
        return cls(sprite, round(centre.real) - width // 2, round(centre.imag) - height // 2)


def make_sprite(reach: complex, paint: Callable[[Pen], None]) -> Sprite:
    """`paint` gets a pen at the middle, and may draw as far as `reach` to either side."""
    half_width, half_height = ceil(reach.real), ceil(reach.imag)
    image = Image.new("RGBA", (2 * half_width * _ZOOM, 2 * half_height * _ZOOM))
    paint(Pen.on(image, _ZOOM).at(complex(half_width, half_height)))
    rgba = np.asarray(image.reduce(_ZOOM))
    opacity = (rgba[..., 3] / 255 * (OPACITIES - 1)).round().astype(np.uint32)
    sprite = np.asarray(opacity << 16 | nearest(rgba).astype(np.uint32) << 8, np.uint32)
    # Trim transparent rows, which would make bands of the PNG be compressed again for nothing. As
    # many go from the top as from the bottom, so the centre does not move.
    spare = int((opacity | opacity[::-1]).any(axis=1).argmax())
    return sprite[spare : len(sprite) - spare]


def stamped(background: Pixels, stamps: Iterable[Stamp]) -> Pixels:
    """A copy of the background with the stamps on it, cut off at its edges."""
    pixels, table = background.copy(), blend_table()
    for sprite, left, top in stamps:
        height, width = sprite.shape
        under = pixels[top : top + height, left : left + width]
        if top < 0 or left < 0 or under.shape != sprite.shape:
            under = pixels[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
            sprite = sprite[max(-top, 0) :, max(-left, 0) :][: under.shape[0], : under.shape[1]]
        under[:] = table.take(sprite + under)
    return pixels
