"""Takes the comments out of a file. One that holds a pair, a kind or a size is never just lost."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from bot.boardfile.facts import Fact, Heading, Ignored, Remark, Squares
from bot.boardfile.refusals import UNCLEAR_HASH, refuse
from bot.boardfile.text import read_line
from bot.boardfile.title import possible_sizes
from bot.boardfile.tokens import holds_pair, words_in
from bot.boardfile.words import LABELS, meaning_of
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
    may_head = may_head and comment.has_own_line
    if may_head and _MARKDOWN_HEADING.match(comment.text):
        yield from _read_markdown_heading(body, line)
        return
    names_kind = any(meaning_of(word) in LABELS for word in words_in(body) if not _is_letter(word))
    has_pair, sizes = holds_pair(body), possible_sizes(body)
    if may_head and names_kind and not has_pair and (heading := _as_heading(body, line)):
        yield from heading
    elif names_kind or has_pair or sizes:
        yield Ignored(line, comment.text, sizes)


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
    return []


def _is_letter(word: str) -> bool:
    return len(word) == 1 and word.isascii()
