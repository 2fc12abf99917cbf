"""The squares' numbers. They go on last, so that no snake or ladder hides one."""

from functools import lru_cache

from PIL import Image, ImageDraw, ImageFont

_ZOOM = 4
_HALO = 2
# The height of the built-in font's digits, as a share of its size.
_DIGIT_HEIGHT = 0.7


def write_number(
    image: Image.Image, number: int, corner: complex, height: int, ink: str, ground: str
) -> None:
    """Write with a halo of the ground's colour, which shows only where something passes behind."""
    x, y = round(corner.real) - _HALO, round(corner.imag) - _HALO
    for colour, halo in ((ground, True), (ink, False)):
        for place, digit in enumerate(str(number)):
            image.paste(colour, (x + place * digit_width(height), y), _glyph(digit, height, halo))


def digit_width(height: int) -> int:
    return round(height * 0.82)


@lru_cache(maxsize=512)
def _glyph(digit: str, height: int, halo: bool) -> Image.Image:
    # The built-in font has no bold, so a stroke thickens it.
    weight = height * 0.042
    font = ImageFont.load_default((height - 2 * weight) / _DIGIT_HEIGHT * _ZOOM)
    width = digit_width(height) + 2 * _HALO
    mask = Image.new("L", (width * _ZOOM, (height + 2 * _HALO) * _ZOOM))
    baseline = (width / 2 * _ZOOM, (_HALO + height - weight) * _ZOOM)
    stroke = (weight + halo * min(_HALO, height * 0.13)) * _ZOOM
    ImageDraw.Draw(mask).text(baseline, digit, 255, font, "ms", stroke_width=stroke)
    # Four levels of opacity look as smooth as 256, and compress far better.
    return mask.reduce(_ZOOM).point(lambda cover: round(cover / 85) * 85)
