"""Made-up avatars."""

from io import BytesIO

import numpy as np
from PIL import Image


def file_of(image, kind="PNG", **options):
    image.save(file := BytesIO(), kind, **options)
    return file.getvalue()


def flat(colour, size=(256, 256), mode="RGB"):
    return file_of(Image.new(mode, size, colour))


def busy(seed, grain=24):
    """Blotches of every colour, `grain` across. They compress worse than a photograph."""
    noise = np.random.default_rng(seed).integers(0, 256, (grain, grain, 3), np.uint8)
    return file_of(Image.fromarray(noise).resize((256, 256), Image.Resampling.BICUBIC))


def area(picture, colour, within=14):
    """How many pixels of a PNG, or of a GIF's first frame, are about this colour."""
    pixels = np.asarray(Image.open(BytesIO(picture)).convert("RGB")).astype(int)
    return int((abs(pixels - colour).max(axis=2) <= within).sum())
