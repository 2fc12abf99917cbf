"""One palette for every board, so that tokens can be laid on any of them by table look-up."""

from functools import cache
from itertools import combinations, pairwise, product

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageColor

from bot.picture.canvas import colours

Pixels = NDArray[np.uint8]

# The last palette index is transparent. A GIF frame uses it for pixels that have not changed.
CLEAR = 255
OPACITIES = 9
_TONES_A_STEP = 3


@cache
def palette() -> Pixels:
    """The flat colours and the tones of faces, then blends of the flat ones for antialiased edges.

    Each blend that is added is the one furthest from every colour chosen so far.
    """
    chosen = [*_flat_colours(), *_face_tones()]
    fractions = np.linspace(0, 1, 9)[1:-1, None]
    blends = np.concatenate(
        [_rgb(a) * fractions + _rgb(b) * (1 - fractions) for a, b in _neighbours()]
    )
    gaps = ((blends[:, None] - np.array(chosen)) ** 2).sum(axis=2).min(axis=1)
    while len(chosen) < CLEAR:
        chosen.append(blends[gaps.argmax()])
        gaps = np.minimum(gaps, ((blends - chosen[-1]) ** 2).sum(axis=1))
    return np.array([*chosen, chosen[0]]).round().astype(np.uint8)


def nearest(rgb: Pixels) -> Pixels:
    """The palette index for each colour along the last axis."""
    return _nearest_by_cell().take(_cell(rgb))


@cache
def blend_table() -> Pixels:
    """The palette index that results from laying one colour over another.

    It is a flattened table, indexed by [opacity, colour on top, colour beneath].
    """
    rgb = palette().astype(np.float32)
    table = np.empty((OPACITIES, 256, 256), np.uint8)
    for level, fraction in enumerate(np.linspace(0, 1, OPACITIES)):
        table[level] = nearest(
            (rgb[:, None] * fraction + rgb * (1 - fraction)).round().astype(np.uint8)
        )
    table[0] = np.arange(256)
    table[-1] = np.arange(256)[:, None]
    return table.ravel()


def _rgb(colour: str) -> NDArray[np.float64]:
    return np.array(ImageColor.getrgb(colour), np.float64)


def _grounds() -> list[str]:
    return [*colours.SQUARES, *(hue.pale for hue in colours.HUES)]


def _neighbours() -> list[tuple[str, str]]:
    """Pairs of colours that share an edge."""
    lines = [colours.INK, *(hue.dark for hue in colours.HUES)]
    return [
        *combinations((colours.NIGHT, *colours.LEAVES, colours.KERB), 2),
        *product((*lines, colours.NIGHT, colours.KERB), _grounds()),
        *product((colours.WHITE, colours.INK), (*colours.TOKEN_COLOURS, colours.WHITE)),
        *(pair for hue in colours.HUES for pair in combinations((*hue, colours.SQUARES[0]), 2)),
    ]


def _flat_colours() -> NDArray[np.float64]:
    named = sorted({colour for pair in _neighbours() for colour in pair})
    return np.array([_rgb(colour) for colour in named])


def _face_tones() -> list[NDArray[np.float64]]:
    """Without these, skin would borrow the ladders' orange and the snakes' pink."""
    tones = []
    for ramp in colours.SKIN_RAMPS:
        for darker, lighter in pairwise(map(_rgb, ramp)):
            tones += list(np.linspace(darker, lighter, _TONES_A_STEP, endpoint=False))
        tones.append(_rgb(ramp[-1]))
    return tones


def _cell(rgb: Pixels) -> NDArray[np.uint32]:
    """Each colour's index in a 64×64×64 table.

    Six bits a channel tell the palette's colours apart.
    """
    red, green, blue = ((rgb[..., channel] >> 2).astype(np.uint32) for channel in range(3))
    return (red << 12 | green << 6 | blue).astype(np.uint32, copy=False)


@cache
def _nearest_by_cell() -> Pixels:
    cells = np.indices((64, 64, 64), np.uint8).reshape(3, 512, 512).transpose(1, 2, 0) * 4
    swatch = Image.new("P", (1, 1))
    swatch.putpalette(palette()[:CLEAR].tobytes())
    matched = Image.fromarray(cells).quantize(palette=swatch, dither=Image.Dither.NONE)
    table = np.array(matched).ravel()
    flat = _flat_colours().astype(np.uint8)
    table[_cell(flat)] = np.arange(len(flat))
    return table
