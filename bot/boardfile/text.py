"""A file's bytes as lines without comments or bullets, however it was saved."""

import re

from bot.boardfile.facts import refuse
from bot.boardfile.words import KNOWN, QUOTED
from bot.encodings import decoded
from engine.problems import BoardError, Problem

MAX_BYTES = 64 * 1024
_COMMENT = rf"""(?imx)
    (?P<no_comment> {QUOTED} | (?<=[a-z]\ )\#\d         # Ladder #2
      | \#(\w|div)/\w\b                                 # A spreadsheet's #N/A, in any language,
      | \#(?!\d\d?\d?\b|({KNOWN})\b)[^\s,;]{{0,20}}     # and its other errors,
        (?=\ ?([,;\t|]|->){{1,3}}\s?([\d\#]|snake|ladder)) )    # if the row goes on.
    | (\#|//).* | /\*(?s:.*?)(\*/|\Z) | ^```\w*"""
_PREFIX = r"""(?ix) ^\s*[+–•]\s                               # A bullet, or code's own words,
    | ^\s*((export|default|private|public|static|final|const|let|va[lr]|local)\ |(self|this)\.|\$)+
      (?=\w.*=|{)
    | ^\s*\d\d?[.)]\s(?=\D*\d+\D+\d|[a-z]{3})                # "2) ", before a jump or a word.
    | (?<=[a-z]\ )\#?\d\d?:(?=\D+\d+\ ?(->|to)\ ?\d+\W*$)    # The "#2:" of Ladder #2: 4 -> 14"""


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise BoardError([Problem("A board file can be at most {most} kB.", most=64)])


def as_text(source: bytes) -> str:
    return str(decoded(source, "cp1252", "latin_1"))


def lines_of(source: bytes) -> list[str]:
    require_small(len(source))
    text = re.sub("[\x1a\ufeff\u200b-\u200f\u2060]", "", "\n".join(as_text(source).splitlines()))
    if re.search("[\0-\x08\x0e-\x1f]", text):
        raise refuse(Problem("This is not a text file. Save the board as JSON, CSV or text."))
    if re.match(r"\s*<[?\w]", text):
        raise refuse(Problem("XML cannot be read. Save the board as JSON, CSV or text."))
    text = re.sub(_COMMENT, lambda match: match["no_comment"] or "\n" * match[0].count("\n"), text)
    return [re.sub(_PREFIX, "", line) for line in text.split("\n")]
