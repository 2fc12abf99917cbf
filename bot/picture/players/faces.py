"""A member's face: their avatar, cut square and made small.

Whatever is computed from a face is kept on the face itself, and in no shared cache. So dropping the
face drops every copy of it.
"""

import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from math import ceil
from types import MappingProxyType

import numpy as np
from PIL import Image, ImageFilter, ImageOps

from bot.picture.canvas.colours import INK, SQUARES
from bot.picture.canvas.palette import Pixels, nearest

# The widest and highest avatar that is decoded, in pixels.
LONGEST_SIDE = 512
_FORMATS = ("PNG", "GIF", "JPEG")
# A little larger than the winner's face is shown.
SIDE = 144
# Bytes. It is enough for the sizes that one game needs: in the lane, alone, and sharing a square.
_ROOM_FOR_SMALL = 6_000
_OVERHEAD = 1_000
# A small face is cut closer, as a portrait's edges are mostly background.
_SMALL_MARGIN = 0.08
# The brightness, out of 255, that is halfway between the two backdrops.
_LIGHT = 147


class UnusableAvatar(Exception):
    pass


@dataclass(frozen=True, eq=False)
class Face:
    """It is kept as a JPEG, at a tenth of the size of its pixels."""

    jpeg: bytes = field(repr=False)
    _small: dict[int, Pixels] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, square: Image.Image) -> "Face":
        file = io.BytesIO()
        square.save(file, "JPEG", quality=85)
        return cls(file.getvalue())

    @property
    def weight(self) -> int:
        """The most memory that it takes, in bytes."""
        return len(self.jpeg) + _ROOM_FOR_SMALL + _OVERHEAD

    def image(self, side: int, margin: float = 0) -> Image.Image:
        """In RGB, with this fraction cut from each edge."""
        whole = Image.open(io.BytesIO(self.jpeg), formats=("JPEG",))
        # A JPEG decodes much faster at a half or a quarter of its size, where that is enough.
        whole.draft("RGB", (ceil(side / (1 - 2 * margin)),) * 2)
        near, far = whole.width * margin, whole.width * (1 - margin)
        return whole.resize((side, side), Image.Resampling.LANCZOS, (near, near, far, far))

    def small(self, side: int) -> Pixels:
        """In the board's palette."""
        if (pixels := self._small.get(side)) is None:
            if sum(each**2 for each in (side, *self._small)) > _ROOM_FOR_SMALL:
                self._small.clear()
            sharp = self.image(side, _SMALL_MARGIN).filter(ImageFilter.UnsharpMask(1, 40, 0))
            pixels = self._small[side] = nearest(np.asarray(sharp))
        return pixels


# Each token's face. A token that has none is drawn plain.
Faces = Mapping[int, Face]
NO_FACES: Faces = MappingProxyType({})


def read_face(avatar: bytes) -> Face:
    """An animation gives its first frame. This takes a few milliseconds, so use a thread."""
    try:
        # Opening reads only the header, so the size is known before any pixel is decoded.
        image = Image.open(io.BytesIO(avatar), formats=_FORMATS)
        if max(image.size) > LONGEST_SIDE:
            raise ValueError(f"it has {image.width}×{image.height} pixels")
        square = ImageOps.fit(image.convert("RGBA"), (SIDE, SIDE), Image.Resampling.LANCZOS)
    except (OSError, ValueError, SyntaxError, EOFError, Image.DecompressionBombError) as error:
        raise UnusableAvatar(str(error)) from None
    flat = Image.new("RGB", square.size, _backdrop(square))
    flat.paste(square, mask=square)
    return Face.of(flat)


def _backdrop(avatar: Image.Image) -> str:
    """What shows through where the avatar is clear: dark behind a light logo, and else pale."""
    brightness, opacity = np.asarray(avatar.convert("LA"), dtype=float).T
    return INK if (brightness * opacity).sum() > _LIGHT * opacity.sum() else SQUARES[0]
