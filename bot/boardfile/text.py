"""A file's bytes as text, however an editor or spreadsheet saved them."""

import json
import re

from charset_normalizer import from_bytes

from engine.problems import BoardError, Problem

MAX_BYTES = 64 * 1024


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise BoardError([Problem("A board file can be at most {most} kB.", most=64)])


def as_text(source: bytes) -> str:
    """Unicode, or else Windows-1252. Digits and arrows look like noise to the library, so it gets
    a sample too small to guess from."""
    allowed = [json.detect_encoding(source).removesuffix("-sig"), "cp1252", "latin_1"]
    found = from_bytes(
        source,
        steps=1,
        chunk_size=1,
        threshold=99,
        cp_isolation=allowed,
        preemptive_behaviour=False,
    )
    return str(found.best())


def decode(source: bytes) -> str:
    require_small(len(source))
    text = "\n".join(as_text(source).removesuffix("\x1a").splitlines())
    if re.search("[\0-\x08\x0e-\x1f]", text):
        raise BoardError([Problem("This is not a text file. Save the board as JSON, CSV or text.")])
    return re.sub("[\ufeff\u200b-\u200f\u2060]", "", text)
