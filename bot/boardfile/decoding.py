"""Turns an uploaded file into text. It knows nothing of what the text says."""

import re

from bot.boardfile.refusals import NOT_TEXT, WORKBOOK, refuse

# A zip archive, as .xlsx, .ods and .numbers are, and the older .xls.
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_CONTROL_CHARACTER = re.compile("[\0-\x08\x0e-\x19\x1b\x1f]")
# The zero-width joiner is not among these, since emoji and Hindi need it.
_INVISIBLE = re.compile("[\x1a\ufeff\u200b\u200e\u200f\u2060]")
_FENCE = re.compile(r"^```\w*$", re.MULTILINE)


def as_text(source: bytes) -> str:
    from bs4 import UnicodeDammit  # It is slow to import, and a preset needs no file.

    return UnicodeDammit(source, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def plain_text(source: bytes) -> str:
    """The text, with one kind of line break and no Markdown fences. Other files are refused."""
    if source.startswith(_WORKBOOK_STARTS):
        raise refuse(WORKBOOK)
    text = as_text(source)
    if _CONTROL_CHARACTER.search(text):
        raise refuse(NOT_TEXT)
    return _FENCE.sub("", "\n".join(_INVISIBLE.sub("", text).splitlines()))
