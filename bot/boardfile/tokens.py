"""Cuts a line into numbers, words and signs. Every digit ends up in some token."""

import math
import re
import unicodedata
from dataclasses import dataclass
from enum import StrEnum, auto

from bot.boardfile.words import ENDS, LABELS, MEASURES, Meaning, can_mean, meaning_of


class Mark(StrEnum):
    """The type of a token that is no word. A word's type is its meaning."""

    NUMBER = auto()
    AREA = auto()
    SPOILT = auto()  # Digits that are no whole number: 4O, 14.5
    LINK = auto()
    COMMA = auto()
    AND = auto()
    OPEN = auto()
    CLOSE = auto()
    SIGN = auto()


@dataclass(frozen=True)
class Token:
    type: Mark | Meaning
    text: str

    @property
    def number(self) -> int:
        if self.type is Mark.AREA:
            return math.prod(map(int, re.findall(r"\d+", self.text)))
        return int(float(self.text))

    @property
    def is_emoji(self) -> bool:
        return self.text >= "☀" and unicodedata.category(self.text[0]) in ("So", "Sk")


_LETTER = r"(?:[^\W\d_]|[\u0900-\u0963])"  # Python's \w lacks Hindi's vowel signs.
_TOKEN = re.compile(
    rf"""
      (?P<area>   \d{{1,3}} \ ?(?:x|×|\*|by|por|mal)\ ? \d{{1,3}} (?![^\W_]) )
    | (?P<number> (?:(?<![\w)\]-])-)? \d{{1,9}} (?:\.00?)? (?![^\W_]|\.\d) )
    | (?P<spoilt> {_LETTER}*+ \d (?:[^\W_]|\.\d)* )
    | (?P<link>   [-–—=]{{0,8}}> | [-–—−:=→⇒➡➔➜⟶▶👉] )
    | (?P<comma>  [,;|\t] )
    | (?P<open>   [(\[{{] )
    | (?P<close>  [)\]}}] )
    | \b[ld]['’](?={_LETTER})                       # The French article of l'échelle
    | (?P<word>   {_LETTER}+ (?:['’]{_LETTER}+)* | [🐍🪜🐊🤸] )
    | [\s"'“”„«»‘’`*_.!¡।•&\u200d\ufe0f♀♂]          # Decoration
    | (?P<sign>   . )
    """,
    re.VERBOSE | re.IGNORECASE,
)
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_SIGNS_OF_JUMPS = (Mark.LINK, Mark.COMMA, Mark.OPEN, Mark.CLOSE, Mark.AND)
_PARTS_OF_JUMPS = {Mark.NUMBER, *_SIGNS_OF_JUMPS, *ENDS, *LABELS}
_NOTHING = Token(Mark.SIGN, "")


def tokens_in(text: str) -> list[Token]:
    """`boardSize` is two words."""
    return [
        Token(meaning_of(match[0]) if name == "word" else Mark(name), match[0])
        for match in _TOKEN.finditer(_CAMEL_HUMP.sub(" ", text))
        if (name := match.lastgroup)
    ]


def words_in(text: str) -> list[Token]:
    return [token for token in tokens_in(text) if isinstance(token.type, Meaning)]


def numbers_in(text: str) -> list[int]:
    return [token.number for token in tokens_in(text) if token.type in (Mark.NUMBER, Mark.AREA)]


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def essentials(tokens: list[Token]) -> list[Token]:
    """Leaves `snake 27 to 5` of `A snake: square 27 goes down to square 5`."""
    is_named = any(token.type in LABELS or token.type in MEASURES for token in tokens)
    kept: list[Token] = []
    gap = None  # The last word left out since the last token that was kept.
    for token, after in zip(tokens, [*tokens[1:], _NOTHING], strict=False):
        before = kept[-1] if kept else _NOTHING
        follows_number = before.type is Mark.NUMBER
        if follows_number and can_mean(token.text, Meaning.POSTPOSITION):
            # Hindi's `27 से 5 तक` is `27 -> 5`.
            if token.type is Meaning.FROM:
                kept.append(Token(Mark.LINK, token.text))
            continue
        if _says_nothing(token, after, follows_number):
            gap = token
            continue
        if token.type in (Mark.LINK, Mark.COMMA):
            is_idle = not follows_number and before.type is not Mark.CLOSE
        else:  # Beside a known word an emoji is decoration. In `🦈 14, 20` it is an unknown kind.
            is_idle = token.type is Mark.SIGN and token.is_emoji and is_named and not follows_number
        if is_idle:
            continue
        if gap and follows_number and token.type is Mark.NUMBER:
            kept.append(Token(Mark.AND, gap.text))  # `snakes on 47 and 16` is no pair.
        kept.append(token)
        gap = None
    return kept


def _says_nothing(word: Token, after: Token, follows_number: bool) -> bool:
    if can_mean(word.text, Meaning.DIRECTION):  # `back to 6` names a square, `back 6` a distance.
        return after.type is not Mark.NUMBER and (follows_number or word.type not in LABELS)
    if can_mean(word.text, Meaning.FILLER):  # `a` is `to` in `27 a 5`, but not in `a snake`.
        return not (follows_number and word.type in ENDS)
    return word.type is Meaning.SQUARE and after.type not in MEASURES  # A `cell size` is in pixels.


def holds_pair(text: str) -> bool:
    """Whether two numbers stand with no word between them, other than `to` and its like."""
    is_open = False
    for token in essentials(tokens_in(text)):
        if token.type is Mark.NUMBER and is_open:
            return True
        if token.type is Mark.NUMBER:
            is_open = True
        elif token.type is Mark.AND or (token.text.isalpha() and token.type not in ENDS):
            is_open = is_open and token.type is Mark.LINK
    return False


def is_jumps(tokens: list[Token]) -> bool:
    """Whether these are numbers, with only such words and signs as jumps are written with."""
    types = {token.type for token in tokens}
    return Mark.NUMBER in types and types <= _PARTS_OF_JUMPS
