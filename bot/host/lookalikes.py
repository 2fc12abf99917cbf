"""Tells when two names look the same, though their characters differ."""

import re
import unicodedata

# Unicode counts these as letters or symbols, but they are drawn as nothing: the Hangul fillers, the
# empty Braille cell, the object replacement character, and the null notehead.
_BLANKS = "\u115f\u1160\u3164\uffa0\u2800\ufffc\U0001d159"
# Joiners, direction marks, variation selectors and tags, which take up no room.
_UNSEEN = re.compile(
    "[\u00ad\u034f\u061c\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u2060-\u206f\ufe00-\ufe0f\ufeff"
    "\U0001d173-\U0001d17a\U000e0000-\U000e0fff]"
)


def spaced(name: str) -> str:
    """With one plain space wherever the name shows a gap."""
    return " ".join("".join(" " if c in _BLANKS else c for c in name).split())


def look_of(name: str) -> str:
    """The same for two names that differ only in what cannot be seen, or in letter style."""
    return spaced(_UNSEEN.sub("", unicodedata.normalize("NFKC", spaced(name))))
