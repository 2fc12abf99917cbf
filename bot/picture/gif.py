"""A looping GIF, written frame by frame. Each frame holds only the pixels that changed."""

import struct
from collections.abc import Iterable

import numpy as np
from PIL import GifImagePlugin, Image

from bot.picture.grid import HEIGHT, WIDTH
from bot.picture.palette import CLEAR, Pixels, palette

_GLOBAL_PALETTE_OF_256 = 0xF7
_LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_KEEP_LAST_FRAME = 1


def encode_gif(frames: Iterable[tuple[Pixels, int]]) -> bytes:
    """`frames` are pictures, each with its duration in milliseconds.

    Pillow's `save` is not used, because it would hold every frame in memory at once.
    """
    screen = struct.pack("<HHBBB", WIDTH, HEIGHT, _GLOBAL_PALETTE_OF_256, 0, 0)
    parts = [b"GIF89a", screen, palette().tobytes(), _LOOP_FOR_EVER]
    shown: Pixels = np.full((HEIGHT, WIDTH), CLEAR, np.uint8)
    for pixels, milliseconds in frames:
        changed = pixels != shown
        rows = _extent(np.flatnonzero(changed.any(axis=1)).tolist())
        columns = _extent(np.flatnonzero(changed[rows].any(axis=0)).tolist())
        patch = np.where(changed[rows, columns], pixels[rows, columns], np.uint8(CLEAR))
        parts += GifImagePlugin.getdata(
            Image.fromarray(patch),
            (columns.start, rows.start),
            duration=milliseconds,
            transparency=CLEAR,
            disposal=_KEEP_LAST_FRAME,
        )
        shown = pixels
    return b"".join((*parts, b";"))


def _extent(places: list[int]) -> slice:
    """A frame cannot be empty, so one that changes nothing is a single clear pixel."""
    return slice(places[0], places[-1] + 1) if places else slice(0, 1)
