"""Takes the comments out of a file. One that holds a number or a kind is never just lost."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from bot.boardfile.facts import Aside, Fact, Heading, Remark, Squares
from bot.boardfile.refusals import UNCLEAR_HASH, refuse
from bot.boardfile.text import read_line
from bot.boardfile.title import possible_sizes, read_known_key
from bot.boardfile.tokens import (
    has_digit,
    holds_pair,
    is_emoji,
    numbers_in,
    raw_tokens,
    tokens_of,
    words_in,
)
from bot.boardfile.words import ENDS, LABELS, Meaning, meaning_of
from engine.problems import BoardError

QUOTED = r"""
    " (?: \\. | [^"\\\n] ){0,500} "
  | (?<!\w) ' [^'\n]{0,500} ' (?!\w)    # An apostrophe opens nothing.
"""
_COMMENT = re.compile(
    rf"""
    (?P<kept> {QUOTED}
      | (?<=[a-z]:)//\S*                    # A link
      | \#\d{{1,3}}(?!\w)                # A list's numbering
      | \#[^\s\#,;]{{1,12}}[/!?]        # A spreadsheet's error: #N/A, #REF!
      | \#++[^\s,;]{{0,12}}[ ]?[,;|\t]  # A cell that other cells follow
      | [,;|\t]\#++(?![ ])              # A last cell
    )
    | (?: \# | // ) .*
    | /\* (?s:.*?) (?: \*/ | \Z )
    | ^```\w*                           # Markdown's fence
    """,
    re.VERBOSE | re.MULTILINE,
)
_MARKDOWN_HEADING = re.compile(r"#{2,6} ")
_SPACED_NUMBERING = re.compile(r"# \d{1,3}[.:)]? ")


@dataclass(frozen=True)
class Comment:
    line: int
    text: str
    has_own_line: bool


def split_comments(text: str) -> tuple[list[str], list[Comment]]:
    """The file's lines without their comments, and the comments."""
    comments: list[Comment] = []
    line, counted_to = 1, 0

    def take(match: re.Match[str]) -> str:
        nonlocal line, counted_to
        if match["kept"]:
            return match[0]
        line += text.count("\n", counted_to, match.start())
        counted_to = match.start()
        before = text[text.rfind("\n", 0, counted_to) + 1 : counted_to]
        comments.append(Comment(line, match[0], has_own_line=not before.strip()))
        return "\n" * match[0].count("\n")

    return _COMMENT.sub(take, text).split("\n"), comments


def read_comment(comment: Comment, may_head: bool) -> Iterator[Fact]:
    """`may_head` is false inside data, where brackets and indentation say what belongs together."""
    line, body = comment.line, comment.text.strip("#/* \t\n")
    if comment.text.startswith("```"):
        return
    is_in_data, may_head = not may_head, may_head and comment.has_own_line
    if may_head and _MARKDOWN_HEADING.match(comment.text):
        yield from _read_markdown_heading(body, line)
        return
    if may_head and _SPACED_NUMBERING.match(comment.text) and len(numbers_in(comment.text)) == 3:
        raise refuse(UNCLEAR_HASH, line)  # `# 1 27 -> 5` may be the first jump of a list.
    meanings = [meaning_of(word) for word in words_in(body) if not _is_letter(word)]
    names_kind = any(meaning in LABELS for meaning in meanings)
    names_ends = len(meanings) == 2 and all(meaning in ENDS for meaning in meanings)
    may_be_heading = may_head and (names_kind or names_ends) and not holds_pair(body)
    if may_be_heading and (heading := _as_heading(body, line)):
        yield from heading
        return
    may_name_kind = not names_kind and _has_unknown_words(body, line)
    is_bare_size = len(numbers_in(body)) == 1 and set(meanings) <= {Meaning.BOARD, Meaning.FILLER}
    yield Aside(
        line,
        comment.text,
        has_own_line=may_head,
        # A comment in data is met only after all of it, so the jumps that it heads are not known.
        must_report=names_kind or has_digit(body) or (may_name_kind and is_in_data),
        may_name_kind=may_name_kind,
        looks_like_title=Meaning.BOARD in meanings or has_digit(body),
        doubtful=possible_sizes(body),
        doubtful_at_top=numbers_in(body) if is_bare_size else (),
    )


def _has_unknown_words(body: str, line: int) -> bool:
    """A jump that is commented out heads nothing, and `# note: …` says what it is."""
    with suppress(BoardError):
        if holds_pair(body) or read_known_key(body, line):
            return False
    has_word = any(token.type == "WORD" for token in tokens_of(body))
    return has_word or any(map(is_emoji, raw_tokens(body)))


def _read_markdown_heading(body: str, line: int) -> list[Fact]:
    facts = read_line(body, line)
    if any(isinstance(fact, Squares) for fact in facts):
        raise refuse(UNCLEAR_HASH, line)
    return facts


def _as_heading(body: str, line: int) -> list[Fact]:
    """`# Crocodiles` heads the squares below it. `# Hungry crocodiles` may be meant to."""
    with suppress(BoardError):
        match facts := read_line(body, line):
            case [*_, Heading()] | [Heading(has_own_jumps=False), *_]:
                return facts
            case [Remark(looks_like_heading=True, has_number=False, sizes=()) as remark]:
                return [remark]
            case [*_, Squares()]:  # A jump that is commented out: `# crocodile 14`
                return []
    # Below `# Crocodiles (go back 2)`, the squares `14, 20` must not become a ladder.
    labels = (LABELS.get(meaning_of(word)) for word in words_in(body))
    if any(label and label.step for label in labels):
        return [Remark(line, body, body, looks_like_heading=True, doubtful=possible_sizes(body))]
    return []


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isascii()
