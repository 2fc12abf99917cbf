"""Writes a palette PNG in horizontal bands that are compressed separately.

After a move, only the bands that changed have to be compressed again.
"""

import struct
import zlib
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from isal import isal_zlib

from bot.picture.canvas.grid import HEIGHT, WIDTH
from bot.picture.canvas.palette import Pixels, palette

BAND_HEIGHT = 15
BANDS = HEIGHT // BAND_HEIGHT
_BAND_BYTES = BAND_HEIGHT * (WIDTH + 1)
_ADLER_BASE = 65521
_ZLIB_HEADER = b"\x78\x01"
_LAST_BLOCK = b"\x03\x00"


class Band(NamedTuple):
    deflated: bytes
    checksum: int


def band_lines(pixels: Pixels, number: int) -> bytes:
    # Each line starts with a 0, for "no filter".
    lines = np.zeros((BAND_HEIGHT, WIDTH + 1), np.uint8)
    lines[:, 1:] = pixels[number * BAND_HEIGHT : (number + 1) * BAND_HEIGHT]
    return lines.tobytes()


def deflate(lines: bytes) -> Band:
    deflater = zlib.compressobj(7, zlib.DEFLATED, -15, 7)
    # This flush ends on a whole byte without ending the stream, so any band can follow.
    return Band(deflater.compress(lines) + deflater.flush(zlib.Z_SYNC_FLUSH), zlib.adler32(lines))


def deflate_quickly(lines: bytes) -> Band:
    """Compress in a tenth of `deflate`'s time, to about a quarter more bytes.

    The same input can give different bytes, because ISA-L's choice of matches depends on memory
    addresses. So compare pictures by their pixels, never as files.
    """
    deflater = isal_zlib.compressobj(1, zlib.DEFLATED, -15)
    deflated = deflater.compress(lines) + deflater.flush(isal_zlib.Z_SYNC_FLUSH)
    return Band(deflated, isal_zlib.adler32(lines))


def inflate_bands(bands: Iterable[Band]) -> Pixels:
    lines = isal_zlib.decompress(b"".join(band.deflated for band in bands) + _LAST_BLOCK, -15)
    return np.frombuffer(lines, np.uint8).reshape(HEIGHT, WIDTH + 1)[:, 1:]


def join_bands(bands: Iterable[Band]) -> bytes:
    """The PNG file of all the bands, from the top."""
    parts, low, high = [_ZLIB_HEADER], 1, 0
    for deflated, checksum in bands:
        parts.append(deflated)
        # Adler-32 is two running sums, so the whole checksum can be computed from the bands' own.
        high += (checksum >> 16) + _BAND_BYTES * (low - 1)
        low += (checksum & 0xFFFF) - 1
    parts += _LAST_BLOCK, struct.pack(">HH", high % _ADLER_BASE, low % _ADLER_BASE)
    return _file(WIDTH, HEIGHT, palette(), b"".join(parts))


def encode_whole(pixels: Pixels, colours: Pixels) -> bytes:
    """A PNG of any size with a palette of its own, compressed quickly and in one piece."""
    height, width = pixels.shape
    lines = np.pad(pixels, ((0, 0), (1, 0))).tobytes()
    return _file(width, height, colours, isal_zlib.compress(lines, 2))


def _file(width: int, height: int, colours: Pixels, compressed: bytes) -> bytes:
    return b"".join(
        (
            b"\x89PNG\r\n\x1a\n",
            _chunk(b"IHDR", struct.pack(">IIBBBBB", width, height, 8, 3, 0, 0, 0)),
            _chunk(b"PLTE", colours.tobytes()),
            _chunk(b"IDAT", compressed),
            _chunk(b"IEND", b""),
        )
    )


def _chunk(kind: bytes, body: bytes) -> bytes:
    check = isal_zlib.crc32(body, zlib.crc32(kind))
    return b"".join((struct.pack(">I", len(body)), kind, body, struct.pack(">I", check)))
