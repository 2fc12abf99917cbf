"""Tells how an editor, a shell or a spreadsheet saved a text file."""

import json

from charset_normalizer import CharsetMatch, from_bytes


def decoded(source: bytes, *fallbacks: str) -> CharsetMatch | None:
    """As Unicode, or else the first of `fallbacks` that fits."""
    allowed = [json.detect_encoding(source).removesuffix("-sig"), *fallbacks]
    # Arrows and passwords look like noise to the library, so it gets too little to guess from.
    return from_bytes(
        source,
        steps=1,
        chunk_size=1,
        threshold=99,
        cp_isolation=allowed,
        preemptive_behaviour=False,
    ).best()
