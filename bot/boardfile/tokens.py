"""Cuts text into the tokens of text.lark, and gives each word the type of its meaning."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache
from itertools import pairwise

from lark import Lark, Token

from bot.boardfile.facts import Label
from bot.boardfile.words import ENDS, LABELS, MEASURES, Meaning, can_mean, meaning_of
from engine.board import JumpKind

RULES = (
    "sides",
    "heading",
    "count",
    "numbered_jump",
    "kinds_between",
    "counted_list",
    "lists",
    "kinds_last",
    "title",
)

_TYPES = {
    **dict.fromkeys(LABELS, "KIND"),
    **dict.fromkeys(ENDS, "END"),
    Meaning.JUMPS: "JUMPS",
    Meaning.SIZE: "_SIZE",
    Meaning.SQUARES: "_SQUARES",
    Meaning.ROWS: "_ROWS",
    Meaning.COLUMNS: "_COLUMNS",
    Meaning.BOARD: "_BOARD",
    Meaning.COUNT: "_COUNT",
    Meaning.TOTAL: "_COUNT",
}
_CAMEL_HUMP = re.compile("(?<=[a-z])(?=[A-Z])")
_NOTHING = Token("NOTHING", "")
_DAYS_IN_A_MONTH = 31
_UP_OR_DOWN = frozenset("⬆⬇↑↓⇧⇩⤴⤵↗↘↙↖🔼🔽🔺🔻▲▼⏫⏬👆👇")


@cache
def grammar() -> Lark:
    return Lark.open_from_package(
        __package__, "text.lark", start=list(RULES), parser="lalr", lexer="basic"
    )


@cache
def _lexer() -> Lark:
    """Without a parser, Lark builds its lexer once and keeps it."""
    return Lark(grammar().grammar, start=list(RULES), parser=None, lexer="basic")


def raw_tokens(text: str) -> list[Token]:
    """Every word, number and sign, before any has a meaning. `boardSize` is two words."""
    return list(_lexer().lex(_CAMEL_HUMP.sub(" ", text)))


def words_in(text: str) -> list[str]:
    return [str(token) for token in raw_tokens(text) if token.type == "WORD"]


def numbers_in(text: str) -> tuple[int, ...]:
    return tuple(number(token) for token in raw_tokens(text) if token.type == "NUMBER")


def holds_pair(text: str) -> bool:
    """Whether two numbers have no word between them, other than `to` and its like."""
    types = [token.type for token in tokens_of(text) if token.type in ("NUMBER", "WORD", "DATE")]
    return ("NUMBER", "NUMBER") in pairwise(types)


def has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def number(token: str) -> int:
    return int(float(token.replace("−", "-")))


def tokens_of(text: str) -> list[Token]:
    """What the grammar reads. A KIND or JUMPS token has its `Label` as its value."""
    steps = (
        _with_arrows,
        _without_decoration,
        _without_fillers,
        _typed,
        _without_empty_brackets,
        _without_idle_signs,
        _with_dates,
        _with_postpositions,
        _with_labels,
    )
    tokens = raw_tokens(text)
    for step in steps:
        tokens = list(step(tokens))
    return tokens


def is_emoji(token: Token) -> bool:
    return token.type == "SIGN" and is_pictured(token)


def is_pictured(token: Token) -> bool:
    return token >= "☀" and unicodedata.category(token[0]) in ("So", "Sk")


def _with_arrows(tokens: list[Token]) -> Iterator[Token]:
    """Between numbers an arrow is no decoration: `🤸 6 ⬆️ 3` is not two trampolines."""
    for before, token, after in _with_neighbours(tokens):
        is_between = before.type == after.type == "NUMBER"
        yield token.update("UP_OR_DOWN") if is_between and token in _UP_OR_DOWN else token


def _without_decoration(tokens: list[Token]) -> list[Token]:
    """Beside a word, an emoji is decoration. In `🦈 14, 20` it is an unknown kind of jump."""
    meanings = {meaning_of(token) for token in tokens if token.type == "WORD"}
    if meanings <= {*ENDS, Meaning.FILLER}:
        return tokens
    return [token for token in tokens if not is_emoji(token)]


def _without_fillers(tokens: list[Token]) -> Iterator[Token]:
    """Between two numbers a filler is kept, since `snakes on 47 and 16` is no pair."""
    last, skipped = _NOTHING, None
    for token in tokens:
        if token.type == "WORD" and meaning_of(token) in (Meaning.FILLER, Meaning.TYPE):
            skipped = token
            continue
        if skipped and last.type == token.type == "NUMBER":
            yield skipped.update("_AND")
        yield token
        last, skipped = token, None


def _with_neighbours(tokens: list[Token]) -> Iterator[tuple[Token, Token, Token]]:
    return zip([_NOTHING, *tokens], tokens, [*tokens[1:], _NOTHING], strict=False)


def _typed(tokens: list[Token]) -> Iterator[Token]:
    for before, token, after in _with_neighbours(tokens):
        if token.type != "WORD":
            yield token
        elif (meaning_of(token), meaning_of(after)) == (Meaning.SQUARE, Meaning.BOARD):
            yield token.update("_SQUARES")  # A 30 square board
        elif not _says_nothing(before, token, after):
            yield token.update(_TYPES.get(meaning_of(token), "WORD"))


def _says_nothing(before: Token, word: Token, after: Token) -> bool:
    """Some words are fillers only beside certain others."""
    previous, following = meaning_of(before), meaning_of(after)
    match meaning_of(word):
        case Meaning.SQUARE:  # A `cell size` is in pixels.
            return following not in MEASURES
        case Meaning.DIRECTION:  # `back to 6` names a square, but `back 6` is a distance.
            return after.type != "NUMBER"
        case Meaning.BOARD:
            return Meaning.SIZE in (previous, following)
        case Meaning.COUNT | Meaning.TOTAL:
            return following in MEASURES or previous in MEASURES
    if can_mean(word, Meaning.DIRECTION):  # `16 slides to 6` has no slides in it.
        return before.type == "NUMBER" and following in (Meaning.TO, Meaning.DIRECTION)
    if not can_mean(word, Meaning.FILLER):
        return False
    # `de` is `from` in `de 16 a 6`, and else it is `of`. `à` is `at` in `crocodile à 14`.
    names_a_square = after.type == "NUMBER" or following is Meaning.SQUARE
    if names_a_square and previous in LABELS:
        return meaning_of(word) is Meaning.TO
    is_an_end = names_a_square or after.type != "WORD" or following in ENDS
    return not is_an_end or previous in (Meaning.BOARD, Meaning.SIZE)


def _without_empty_brackets(tokens: list[Token]) -> Iterator[Token]:
    """Such as are left of `(go up)`."""
    for before, token, after in _with_neighbours(tokens):
        if "()" not in (before + token, token + after):
            yield token


def _without_idle_signs(tokens: list[Token]) -> Iterator[Token]:
    """After a word, a colon or a comma says nothing about which numbers belong together."""
    for before, token, after in _with_neighbours(tokens):
        # In `#14, 20` the comma shows that the 14 is no numbering.
        follows_number = before.type in ("NUMBER", "_CLOSE") or before.startswith("#")
        is_hyphen = token == "-" and after.type == "_SQUARES"  # A 30-square board
        if token.type not in ("_LINK", "_COMMA") or (follows_number and not is_hyphen):
            yield token


def _with_dates(tokens: list[Token]) -> Iterator[Token]:
    for before, token, after in _with_neighbours(tokens):
        could_be_day = token.type == "NUMBER" and number(token) <= _DAYS_IN_A_MONTH
        is_day = could_be_day and Meaning.MONTH in (meaning_of(before), meaning_of(after))
        yield token.update("DATE") if is_day else token


def _with_postpositions(tokens: list[Token]) -> Iterator[Token]:
    """Hindi's `16 से 6 तक` is `16 -> 6`."""
    is_linked = False
    for before, token, _ in _with_neighbours(tokens):
        follows_square = before.type == "NUMBER" and can_mean(token, Meaning.POSTPOSITION)
        if follows_square and meaning_of(token) is Meaning.FROM:
            is_linked = True
            yield token.update("_LINK")
        elif follows_square and is_linked:
            is_linked = False
        else:
            yield token.update("WORD") if follows_square else token


def _with_labels(tokens: list[Token]) -> list[Token]:
    """`🐍 Snakes` is one label, and so are `snakes and ladders` and `(snake)`."""
    merged = [_NOTHING, _NOTHING]
    for token in tokens:
        if token.type in ("KIND", "JUMPS"):
            label = LABELS[meaning_of(token)]
            if merged[-1].type in ("KIND", "JUMPS") and (both := joined(merged[-1].value, label)):
                label = both
                merged.pop()
            token = token.update("KIND" if label.kind else "JUMPS")
            token.value = label
        elif token == ")" and merged[-1].type == "KIND" and merged[-2] == "(":
            token = merged.pop()
            token.type = "BRACKETED_KIND"
            merged.pop()
        merged.append(token)
    return merged[2:]


def joined(first: Label, second: Label) -> Label | None:
    """The one label that two make side by side, if they make one."""
    if first.kind == second.kind or None in (first.kind, second.kind):
        return Label(first.kind or second.kind, first.is_plural or second.is_plural)
    if {first.kind, second.kind} == {JumpKind.SNAKE, JumpKind.LADDER}:
        return Label(None, is_plural=True)
    return None
