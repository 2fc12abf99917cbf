"""Lines of text that are no jumps: titles, remarks, and keys that are no part of a board."""

import re
from collections.abc import Sequence
from itertools import pairwise

from lark import Token

from bot.boardfile.facts import Fact, Ignored, Part, Remark, Size
from bot.boardfile.refusals import (
    NO_SQUARE,
    ONE_NUMBER,
    SIZE_WITHOUT_NUMBER,
    SQUARE_OR_DISTANCE,
    UNCLEAR,
    UNCLEAR_HASH,
    UNKNOWN_WORD,
    refuse,
)
from bot.boardfile.tokens import (
    has_digit,
    holds_pair,
    is_emoji,
    number,
    numbers_in,
    tokens_of,
    words_in,
)
from bot.boardfile.words import Meaning, meaning_of, resembles_short_kind, resembles_size
from engine.problems import BoardError

_KEY_AND_VALUE = re.compile(r"(?P<key>[^\d:=,;\t]+)([:=,;\t]| - )(?P<value>.*)")
_QUOTED = re.compile(r"""["'“„«][^"“”«»]*["'”“»]""")
_COLUMNS = re.compile(r"\S *[,;|\t] *[^\s,;|]")
_KEYED = re.compile(r"[:=]\s*\S")
_CELL_OR_ARROW = re.compile(
    r"""
      ^\W*\d+"?\ ?[,;|\t]       # A number as the first cell,
    | [,;|\t]\ ?"?\d+\W*$       # or as the last.
    | [>→]
    """,
    re.VERBOSE,
)
_RANGE = ["WORD", "NUMBER", "_LINK", "NUMBER"]
_UNKNOWN = ("WORD", "SIGN")
_KEYS_OF_SIZES = (Meaning.SIZE, Meaning.ROWS, Meaning.COLUMNS)


def read_known_key(text: str, line: int) -> list[Fact]:
    """Reads `title: Jungle`, `note: …` or `players: 2-4`, and nothing of any other line."""
    if not (keyed := _KEY_AND_VALUE.match(text)):
        return []
    meanings = {meaning_of(word) for word in words_in(keyed["key"])} - {Meaning.BOARD}
    value = keyed["value"].strip(",; \t")
    if meanings == {Meaning.NAME}:
        return [Part(line, "name"), _read_name(value, line, text)]
    if meanings == {Meaning.NOTE}:
        return [Ignored(line, text, sizes_in_note(value))]
    if meanings == {Meaning.SETTING} and not (words_in(value) and numbers_in(value)):
        return [Ignored(line, text)] if len(numbers_in(value)) <= 2 else []
    return []


def _read_name(name: str, line: int, text: str) -> Fact:
    if _QUOTED.fullmatch(name):
        return Ignored(line, text, sizes_in_name(name))
    tokens = tokens_of(name)
    if [token.type for token in tokens] == _RANGE and meaning_of(tokens[0]) is Meaning.SETTING:
        return Ignored(line, text)  # Ages 3-7
    if holds_pair(name) or (_names_short_kind(tokens) and numbers_in(name)):
        raise refuse(UNKNOWN_WORD, line, (words_in(name) or [name])[0])
    return Ignored(line, text, possible_sizes(name))


def possible_sizes(text: str) -> tuple[int, ...]:
    """The numbers in a name or a comment, if it also speaks of a size."""
    areas = [token for token in tokens_of(text) if token.type == "AREA"]
    numbers = numbers_in(text)
    if areas:
        return tuple(int(side) for side in re.findall(r"\d+", areas[0]))
    return numbers if numbers and any(map(resembles_size, words_in(text))) else ()


def sizes_in_name(name: str) -> tuple[int, ...]:
    """As in `Picnic 7x7` and `Pond of 42 squares`. Any other number is just part of the name."""
    types = [token.type for token in tokens_of(name)]
    return possible_sizes(name) if {"AREA", "_SQUARES"} & set(types) else ()


def sizes_in_note(note: str) -> tuple[int, ...]:
    """`The board has 42 squares` may give the size, but `the last 20 squares` does not."""
    types = [token.type for token in tokens_of(note)]
    return sizes_in_name(note) if {"AREA", "_BOARD"} & set(types) else ()


def read_title(line: int, text: str, parts: Sequence[Size | Token]) -> list[Fact]:
    """`parts` are the line's sizes and its other tokens. It may hold one number besides dates."""
    words = words_in(text)
    sizes = tuple(part for part in parts if isinstance(part, Size))
    tokens = [part for part in parts if isinstance(part, Token)]
    numbers = [number(token) for token in tokens if token.type == "NUMBER"]
    unknown = [token for token in tokens if token.type in _UNKNOWN]
    if _holds_squares(text, tokens):
        raise _cause(line, text, tokens)
    if tokens and tokens[0].type == "_SIZE" and not sizes:
        raise refuse(SIZE_WITHOUT_NUMBER, line)
    if _is_size_of_something_else(parts):
        return [Ignored(line, text, tuple(size.number for size in sizes))]
    if all(map(_is_punctuation, tokens)) and (sizes or not words):
        return list(sizes)  # Our board (30 squares), or a ruled line.
    if numbers and not sizes and words and meaning_of(words[0]) is Meaning.SETTING:
        return [Ignored(line, text)]  # Player 2

    is_keyed = bool(_KEYED.search(text)) and all(token.type != "KIND" for token in tokens)
    names_board = any(meaning_of(word) is Meaning.BOARD for word in words)
    # `Grandma 80` is a title. In `limit: 30`, `sise 30` and `30 boxes` the number may be the size.
    ends_a_title = bool(numbers) and tokens[-1].type == "NUMBER" and not (is_keyed or names_board)
    last_words = [*words[-1:], *unknown[-1:]]  # They differ in `Win at 42`.
    is_harmless = ends_a_title and not any(map(resembles_size, last_words))
    remark = Remark(
        line,
        text,
        word=str(unknown[0]) if unknown else text,
        has_number=bool(numbers),
        is_keyed=is_keyed,
        looks_like_title=names_board or has_digit(text),
        looks_like_heading=_looks_like_heading(text, tokens),
        doubtful=() if is_harmless else tuple(numbers),
        sizes=sizes,
    )
    return [remark]


def _is_punctuation(token: Token) -> bool:
    return token.type in ("SIGN", "_OPEN", "_CLOSE", "_COMMA", "_LINK") and not is_emoji(token)


def _holds_squares(text: str, tokens: list[Token]) -> bool:
    """Whether the line is a jump gone wrong, which must not pass for a title."""
    types = [token.type for token in tokens]
    if types.count("NUMBER") + types.count("NUMBERING") > 1:
        return True
    if not {"WORD", "JUMPS"} & set(types):  # Of these, only a date or `Board #2` is a title.
        is_spoilt = "KIND" in types or "END" in types or types.count("DATE") > 1
        return bool({"NUMBER", "ODD_NUMBER"} & set(types)) or (is_spoilt and has_digit(text))
    return "NUMBER" in types and _is_half_a_jump(text, tokens)


def _is_half_a_jump(text: str, tokens: list[Token]) -> bool:
    """For a line with unknown words and one number."""
    types = ["", *(token.type for token in tokens), ""]
    place = types.index("NUMBER")
    if {types[place - 1], types[place + 1]} & {"KIND", "END", "ODD_NUMBER"}:
        return True  # Big snake 16
    if types[1:3] == ["NUMBER", "_LINK"] or (types[1] == "KIND" and ":" in text):
        return True  # `16: six`, and `snakes: six 6`
    is_mistyped_kind = any(map(resembles_short_kind, words_in(text)))
    return is_mistyped_kind or _names_short_kind(tokens) or bool(_CELL_OR_ARROW.search(text))


def _cause(line: int, text: str, tokens: list[Token]) -> BoardError:
    """Names the first thing that keeps a line from being jumps."""
    for token in tokens:
        if meaning_of(token) is Meaning.DIRECTION:  # tokens.py keeps one only before a number.
            return refuse(SQUARE_OR_DISTANCE, line, token)
        if token.type in (*_UNKNOWN, "_COUNT"):
            return refuse(UNKNOWN_WORD, line, token)
    for token in tokens:
        if token.type in ("DATE", "ODD_NUMBER"):
            return refuse(NO_SQUARE, line, token)
        if token.type == "NUMBERING" and token.startswith("#"):
            return refuse(UNCLEAR_HASH, line)
    if len(numbers := numbers_in(text)) == 1:
        return refuse(ONE_NUMBER, line, numbers[0])
    return refuse(UNCLEAR, line)


def _is_size_of_something_else(parts: Sequence[Size | Token]) -> bool:
    """As in `font size 12`, where an unknown word stands right before the word for a size."""
    for before, part in pairwise(parts):
        if isinstance(part, Size) and isinstance(before, Token) and before.type == "WORD":
            following = words_in(part.text.partition(before)[2])[:1]
            if any(meaning_of(word) in _KEYS_OF_SIZES for word in following):
                return True
    return False


def _looks_like_heading(text: str, tokens: list[Token]) -> bool:
    if text.endswith(":") or _names_short_kind(tokens):
        return True
    if any(resembles_short_kind(token) for token in tokens if token.type == "WORD"):
        return True  # Crocodlies
    types = [token.type for token in tokens]
    if types.count("END") > 1 and "_OPEN" in types:  # Wormholes (to, from)
        return True
    # A table's header in unknown words: `coda,testa`, or `finish start`.
    has_an_end = len(types) <= 2 and "END" in types
    return not has_digit(text) and (has_an_end or bool(_COLUMNS.search(text)))


def _names_short_kind(tokens: list[Token]) -> bool:
    return any(token.type in ("KIND", "BRACKETED_KIND") and token.value.step for token in tokens)
