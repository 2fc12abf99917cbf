"""Large faces, in colours of their own. The board's palette suits a face only while it is small."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from bot.picture.canvas.palette import Pixels, palette
from bot.picture.players.faces import Face

# So many of the palette's entries are given over to the faces.
_OWN_COLOURS = 128
# The faces' colours are chosen from one in this many of their pixels, which is quicker.
_SAMPLED = 11
_ZOOM = 4


class Portrait(NamedTuple):
    face: Face
    centre: complex
    side: int

    @property
    def box(self) -> tuple[slice, slice]:
        left, top = (round(at) - self.side // 2 for at in (self.centre.real, self.centre.imag))
        return slice(top, top + self.side), slice(left, left + self.side)


def with_portraits(pixels: Pixels, portraits: Sequence[Portrait]) -> tuple[Pixels, Pixels]:
    """The picture with each face in a round window, and the palette that it then needs."""
    if not portraits:
        return pixels, palette()
    pixels, freed = _free_colours(pixels)
    windows = [np.asarray(_disc(each.side)) > 0 for each in portraits]
    wanted = [_laid_on(pixels, each)[at] for each, at in zip(portraits, windows, strict=True)]
    strip = np.concatenate(wanted)[None]
    sample = Image.fromarray(strip[:, ::_SAMPLED]).quantize(_OWN_COLOURS)
    matched = Image.fromarray(strip).quantize(palette=sample, dither=Image.Dither.NONE)
    parts = np.split(freed[np.asarray(matched)[0]], np.cumsum([len(rgb) for rgb in wanted])[:-1])
    for portrait, window, part in zip(portraits, windows, parts, strict=True):
        pixels[portrait.box][window] = part
    own = np.array(sample.getpalette(), np.uint8).reshape(-1, 3)[:_OWN_COLOURS]
    colours = palette().copy()
    colours[freed[: len(own)]] = own
    return pixels, colours


def _free_colours(pixels: Pixels) -> tuple[Pixels, Pixels]:
    """The picture without its rarest colours, which are only edges' blends, and their indexes."""
    image = Image.fromarray(pixels)
    by_use = np.argsort(image.histogram(), kind="stable").astype(np.uint8)
    freed, kept = by_use[:_OWN_COLOURS], by_use[_OWN_COLOURS:]
    rgb = palette().astype(np.int32)
    instead = np.arange(256)
    instead[freed] = kept[((rgb[freed, None] - rgb[kept]) ** 2).sum(axis=2).argmin(axis=1)]
    return np.array(image.point(instead.tolist())), freed


def _laid_on(pixels: Pixels, portrait: Portrait) -> Pixels:
    """In RGB, so that the window's edge is blended with what lies under it."""
    patch = Image.fromarray(palette()[pixels[portrait.box]])
    patch.paste(portrait.face.image(portrait.side), mask=_disc(portrait.side))
    return np.asarray(patch)


@lru_cache(maxsize=8)
def _disc(side: int) -> Image.Image:
    mask = Image.new("L", (side * _ZOOM, side * _ZOOM))
    ImageDraw.Draw(mask).ellipse((0, 0, side * _ZOOM - 1, side * _ZOOM - 1), 255)
    return mask.reduce(_ZOOM)
