"""Reads lines of text. Each is, as a whole, a size, a heading, jumps, a comment or prose."""

import re

from bot.boardfile import refusals
from bot.boardfile.draft import Draft, Quote
from bot.boardfile.jumps import Heading, read_jumps, split_heading
from bot.boardfile.refusals import refuse
from bot.boardfile.tokens import Mark, Token, essentials, has_digit, holds_pair, is_jumps, tokens_in
from bot.boardfile.words import LABELS, MEASURES, Meaning

_COMMENT = re.compile(
    r"""
      (?: ^ | (?<=\s) ) \#{1,6} (?: \ (?![-,;|>]) | $ )   # But `### -> 4` is a spreadsheet's error.
    | (?<![a-z]:) //                                     # But not the slashes of a link
    """,
    re.VERBOSE,
)
_BULLET = re.compile(
    r"""
      [-+*–•>] \s
    | [a-k] \)
    | (?P<plain> \d{1,3} ) (?: \.\s | \) | \ufe0f?\u20e3 )   # 1.  1)  or a keycap emoji
    | \# (?P<hashed> \d{1,3} ) [.:)]? \s
    """,
    re.VERBOSE | re.IGNORECASE,
)
_RULE = re.compile(r"[-=_*~.,;|()\[\]{}\s]*")
_TITLE_WORDS = {Meaning.UNKNOWN, Meaning.BOARD, Meaning.NAME, Meaning.NOTE, Meaning.SETTING}
_PUNCTUATION = (Mark.OPEN, Mark.CLOSE, Mark.COMMA)


def read_text(lines: list[str], draft: Draft) -> Heading:
    """Gives the heading that still applies after the last line."""
    reader = _Reader(draft)
    for line, text in enumerate(lines, 1):
        content, comment = split_comment(text)
        if not text.strip():
            reader.read_blank_line()
        if content:
            reader.read_content(Quote(line, content))
        if comment:
            reader.read_comment(Quote(line, comment), has_own_line=not content)
    return reader.heading


def split_comment(text: str) -> tuple[str, str]:
    start = match.start() if (match := _COMMENT.search(text)) else len(text)
    return text[:start].strip(), text[start:].strip()


def sizes_in(text: str) -> list[tuple[Meaning, int]]:
    """What the text measures, if all of it is a size, as `5x6` and `rows 5, cols 6` are."""
    tokens = [token for token in essentials(tokens_in(text)) if token.type not in _PUNCTUATION]
    match tokens:
        case [Token(Meaning.BOARD), Token(Mark.NUMBER) as across, Token(Mark.NUMBER) as down]:
            return [(Meaning.SIZE, across.number * down.number)]
    tokens = [token for token in tokens if token.type not in (Meaning.BOARD, Meaning.TOTAL)]
    match tokens:
        case [Token(Mark.AREA) as area]:
            return [(Meaning.SIZE, area.number)]
        case [Token(Meaning.SIZE), Token(Mark.NUMBER | Mark.AREA), Token(Meaning.SQUARES)]:
            tokens.pop()
    if len(tokens) % 2:
        return []
    sizes = []
    for first, second in zip(tokens[::2], tokens[1::2], strict=True):
        word, value = (first, second) if first.type in MEASURES else (second, first)
        if word.type not in MEASURES or value.type not in (Mark.NUMBER, Mark.AREA):
            return []
        sizes.append((Meaning(word.type), value.number))
    return sizes


class _Reader:
    def __init__(self, draft: Draft) -> None:
        self.heading = Heading()
        self._draft = draft
        self._is_at_top = True  # No size, heading or jump has been read yet.
        self._heading_is_comment = False
        self._heading_is_used = False
        self._heading_needs_comma = False  # It has jumps on its own line.
        self._numbering = 0

    def read_content(self, whole: Quote) -> None:
        where = Quote(whole.line, self._without_bullet(whole))
        own, rest = split_heading(where.text)
        is_bare = all(token.type in _PUNCTUATION for token in rest)
        if _RULE.fullmatch(whole.text):
            return  # A ruled line, a closing bracket, or a spreadsheet's empty row.
        if self._is_at_top and re.fullmatch(r"\d{1,9}", whole.text):
            self._draft.add_size(Meaning.SIZE, rest[0].number, whole)
        elif sizes := sizes_in(where.text):
            for measure, number in sizes:
                self._draft.add_size(measure, number, whole)
        elif own.label and is_bare and not _is_title(own, where.text):
            self._start(own)
        elif is_jumps(rest) or (own.label and own.label.kind and has_digit(where.text)):
            _require_whole_numbers(rest, where.line)
            self._read_jumps(where, own)
        else:
            self._read_prose(whole, essentials(tokens_in(where.text)))
            return
        self._is_at_top = False

    def read_blank_line(self) -> None:
        """Any numbers would pass for crocodiles or trampolines, so their list ends here."""
        if self._heading_is_used and self.heading.label and self.heading.label.step:
            self._start(Heading())

    def read_comment(self, comment: Quote, has_own_line: bool) -> None:
        tokens = tokens_in(comment.text.lstrip("#/ "))
        own, rest = split_heading(comment.text.lstrip("#/ "))
        if has_own_line and own.label and own.label.kind and not rest:
            self._start(own)
            self._heading_is_comment, self._is_at_top = True, False
            return
        _require_whole_numbers(tokens, comment.line, comment.text)
        if tokens:
            self._draft.remark(comment, has_own_line)
        if not has_own_line or not tokens:
            return
        if holds_pair(comment.text):
            self._numbering += 1  # It may have been an item of a numbered list.
        elif self._heading_is_comment or self._names_another_kind(tokens):
            self._end_heading(tokens)

    def _without_bullet(self, where: Quote) -> str:
        if not (bullet := _BULLET.match(where.text)):
            return where.text
        if digits := bullet["plain"] or bullet["hashed"]:
            if int(digits) > self._numbering + 1:  # In `14. 20` the 14 numbers no list.
                raise refuse(refusals.NOT_UNDERSTOOD, where.line, where.text)
            self._numbering = int(digits)
        return where.text[bullet.end() :].strip()

    def _start(self, heading: Heading) -> None:
        self.heading = heading
        self._heading_is_comment = self._heading_is_used = self._heading_needs_comma = False

    def _read_jumps(self, where: Quote, own: Heading) -> None:
        self._draft.jumps += read_jumps(where, self.heading)
        goes_on = where.text.endswith(",")
        if own.label and own.label.is_plural:
            self._start(own)
            self._heading_needs_comma = True
        if self._heading_needs_comma and not goes_on:
            self._start(Heading())
        self._heading_is_used = True

    def _read_prose(self, where: Quote, tokens: list[Token]) -> None:
        is_sentence = _is_sentence(where.text, tokens)
        _require_whole_numbers(tokens, where.line, where.text if is_sentence else "")
        if has_digit(where.text) and not (self._is_at_top and is_sentence):
            raise refuse(refusals.NOT_UNDERSTOOD, where.line, where.text)
        if tokens and tokens[0].type is Meaning.SIZE:
            raise refuse(refusals.NOT_UNDERSTOOD, where.line, where.text)
        self._draft.remark(where)
        self._end_heading(tokens)

    def _end_heading(self, remark: list[Token]) -> None:
        """Words right below a heading describe it. Further down they may head something else."""
        if self._heading_is_used or self._names_another_kind(remark):
            self._start(Heading())

    def _names_another_kind(self, tokens: list[Token]) -> bool:
        kinds = {LABELS[Meaning(token.type)].kind for token in tokens if token.type in LABELS}
        return bool(self.heading.label and kinds - {self.heading.label.kind, None})


def _is_title(heading: Heading, text: str) -> bool:
    """`Snakes and Ladders` is the name of the game, unless it is written as a heading."""
    has_kind = heading.label and heading.label.kind
    return not (has_kind or heading.ends or text.endswith((":", "{", "[")))


def _require_whole_numbers(tokens: list[Token], line: int, remark: str = "") -> None:
    """A letter that touches a digit may be a mistyped square, as in `4O`."""
    for token in tokens:
        if token.type is Mark.SPOILT and any(map(str.isalpha, token.text)):
            cause = refusals.NOT_UNDERSTOOD if remark else refusals.NO_SQUARE
            raise refuse(cause, line, remark or token.text)


def _is_sentence(text: str, tokens: list[Token]) -> bool:
    """Whether a line with a number is prose, and not a jump that has gone wrong."""
    types = [token.type for token in tokens]
    starts_as_jump = types[:2] in ([Mark.NUMBER, Mark.LINK], [Mark.NUMBER, Mark.COMMA])
    has_arrow = ">" in text or "→" in text
    has_words = not _TITLE_WORDS.isdisjoint(types)
    return has_words and not (starts_as_jump or has_arrow or holds_pair(text))
