"""Cartoon avatars for the demo's cast. They are drawn here, as the demo downloads nothing."""

from functools import cache
from io import BytesIO
from pathlib import PurePosixPath
from typing import NamedTuple

from PIL import Image, ImageDraw
from simcord.backend.cdn import CDN_BASE
from yarl import URL


class _Look(NamedTuple):
    ground: str
    skin: str
    hair: str


# By the name that stands in an avatar's address.
LOOKS = {
    "first": _Look("#ffe9a8", "#8d5524", "#2b1b10"),
    "second": _Look("#bfe8ff", "#f3c9a5", "#c1440e"),
    "third": _Look("#d9f7c9", "#c68642", "#3a3a55"),
    "fourth": _Look("#f5d0f0", "#e0ac69", "#d8d8d8"),
}
_INK = "#1d1d2b"


def address_of(user_id: int, look: str) -> str:
    return f"{CDN_BASE}/avatars/{user_id}/{look}.png"


async def fetch_avatar(address: str) -> bytes:
    return drawn(PurePosixPath(URL(address).path).stem)


@cache
def drawn(look: str) -> bytes:
    ground, skin, hair = LOOKS[look]
    # At twice the size, for smooth edges.
    image = Image.new("RGB", (512, 512), ground)
    pen = ImageDraw.Draw(image)
    pen.ellipse((70, 30, 442, 400), hair)
    pen.ellipse((96, 120, 416, 480), skin)
    for across in (192, 320):
        pen.ellipse((across - 38, 222, across + 38, 306), "white")
        pen.ellipse((across - 20, 246, across + 20, 292), _INK)
    pen.chord((176, 290, 336, 430), 0, 180, "white", _INK, 8)
    image.reduce(2).save(file := BytesIO(), "PNG")
    return file.getvalue()
