"""A file's bytes as text, however an editor or spreadsheet saved them."""

import re

from bot.encodings import encoding_of
from engine.problems import BoardError, Problem

MAX_BYTES = 64 * 1024


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise BoardError([Problem("A board file can be at most {most} kB.", most=64)])


def decode(source: bytes) -> str:
    require_small(len(source))
    text = source.decode(encoding_of(source), errors="replace")
    text = "\n".join(text.removesuffix("\x1a").splitlines())
    if re.search("[\0-\x08\x0e-\x1f]", text):
        raise BoardError([Problem("This is not a text file. Save the board as JSON, CSV or text.")])
    return re.sub("[\ufeff\u200b-\u200f\u2060]", "", text)
