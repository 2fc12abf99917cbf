"""A file's bytes as lines without comments or bullets, however it was saved."""

import re

from bot.boardfile.refusals import refuse
from bot.boardfile.words import KNOWN
from bot.encodings import decoded
from engine.problems import BoardError, Problem

MAX_BYTES = 64 * 1024
QUOTED = r""""(?:\\.|[^"\\\n]){0,500}"|(?<!\w)'[^'\n]{0,500}'(?!\w)"""
_ERROR_CELL = (
    r"#(N/[AD]|NV|[A-Z/0]{3,9}[!?])(?!\w| \w\w\w)|(?<=\d )#N/A|(?<=[,;\t])#\S{0,20}[,;\t]\S"
    rf"|^#(?!\d|(?i:{KNOWN}|s|l)\b)\S{{1,20}}[,;\t] ?\d"
)
_COMMENT = re.compile(
    rf"(?m)(?P<keep>{QUOTED}|{_ERROR_CELL}|(?<=[a-zA-Z] )#\d)|(#|//).*|/\*(?s:.*?)(\*/|\Z)|^```\w*"
)
# Before a jump: "- ", "2) ", or the "#2:" of "Ladder #2: 4 -> 14".
_BULLET = re.compile(
    r"(?i)^\s*([-+–•]\s|\d\d?[.)]\s(?=\D*\d+\D+\d|[a-z]{3}))"
    r"|(?<=[a-z] )#?\d\d?:(?=\D+\d+ ?(->|to) ?\d+\W*$)"
)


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
    text = _COMMENT.sub(lambda match: match["keep"] or "\n" * match[0].count("\n"), text)
    return [_BULLET.sub("", line) for line in text.split("\n")]
