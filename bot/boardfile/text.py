"""A file's bytes as text, however an editor or spreadsheet saved them."""

import re
from functools import partial

from charset_normalizer import from_bytes

from engine.problems import BoardError, Problem

MAX_BYTES = 64 * 1024
_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252", "latin_1"]
# Digits and arrows look like noise to the library, so no threshold may rule them out. Other
# sample sizes take more UTF-8 boards for Windows-1252.
_readings = partial(from_bytes, steps=3, chunk_size=16, threshold=99, preemptive_behaviour=False)


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise BoardError([Problem("A board file can be at most {most} kB.", most=64)])


def decode(source: bytes) -> str:
    require_small(len(source))
    match = _readings(source, cp_isolation=_ENCODINGS).best()
    text = "\n".join(str(match).removesuffix("\x1a").splitlines())
    if match is None or re.search("[\0-\x08\x0e-\x1f]", text):
        raise BoardError([Problem("This is not a text file. Save the board as JSON, CSV or text.")])
    return re.sub("[\ufeff\u200b-\u200f\u2060]", "", text)
