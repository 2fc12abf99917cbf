"""Compares what a manager types with the names that Babel knows."""

import unicodedata

# Those that the bot speaks. Babel keeps each in memory once it is read, so look through them in
# this order and stop at the first that fits.
LANGUAGES = ("en", "es", "pt_BR", "fr", "de", "hi")


def plain(text: str) -> str:
    """Without capitals, accents, spaces or punctuation."""
    return "".join(filter(_is_spelt, unicodedata.normalize("NFKD", text.casefold())))


def _is_spelt(character: str) -> bool:
    """Hindi's vowel signs are marks, like accents, but Unicode does not call them combining."""
    is_letter_mark_or_number = unicodedata.category(character)[0] in "LMN"
    return is_letter_mark_or_number and not unicodedata.combining(character)
