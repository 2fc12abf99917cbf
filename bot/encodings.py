"""Tells how an editor, a shell or a spreadsheet saved a text file."""

import codecs


def encoding_of(source: bytes) -> str:
    if source.startswith((codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)):
        return "utf-32"
    if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    # With no mark, UTF-16 shows by the zero half of each ASCII character.
    even, odd = source[0::2].count(0), source[1::2].count(0)
    if max(even, odd) > len(source) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    try:
        source.decode()
    except UnicodeDecodeError:
        return "cp1252"
    return "utf-8-sig"
