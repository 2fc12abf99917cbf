"""A file's bytes as blocks of text without comments or bullets, however it was saved."""

import re
from collections.abc import Iterator

from bot.boardfile.words import ENDS, KNOWN, PLAIN
from bot.encodings import decoded
from engine.problems import BoardError, Problem

MAX_BYTES = 64 * 1024
_QUOTED = r""""(?:\\.|[^"\\\n]){0,500}"|(?<!\w)'[^'\n]{0,500}'(?!\w)"""
# A name without quotes ends at an arrow, or at a known word after a comma.
NAME = re.compile(
    r"""(?i)["']?\b(?:board.?)?(name|title|description|author|comment|notes?)["']? *[:=,] *"""
    rf"(?:({_QUOTED})|.*?(?=[,;]\W{{0,8}}(?:{KNOWN})\b|\d{{1,9}} ?(?:--?>|→)|}}|$))"
)
_ERROR_CELL = (
    r"#N/A\b|#(N/D|NV|[A-Z/0]{3,9}[!?])(?!\w| \w\w\w)|#{3,20}(?= ?[-=>→,;\t|]{1,4}\s?\d)"
    r"|^[^\d#\n]*+\d*+[^\d#\n]*+(?<=[,;\t])#\S{0,20}[,;\t]\S"
    rf"|^#(?!\d|(?i:{KNOWN}|s|l)\b)\S{{1,20}}[,;\t] ?\d"
)
_COMMENT = re.compile(
    rf"(?m)(?P<keep>{_QUOTED}|{_ERROR_CELL}|(?<=[a-zA-Z] )#\d)|(#|//).*|/\*(?s:.*?)(\*/|\Z)|^```\w*"
)
# Before a jump: "- ", "2) ", or the "#2:" of "Ladder #2: 4 -> 14".
_BULLET = re.compile(
    r"(?i)^\s*([-+–•]\s|\d\d?[.)]\s(?=\D*\d+\D+\d|[a-z]{3}))"
    r"|(?<=[a-z] )#?\d\d?:(?=\D+\d+ ?(->|to) ?\d+\W*$)"
)
# `from: 3`, `to: 22` and `type: ladder` may have a line each.
_END = rf"""[-*•"\t ]*({"|".join(w for w in PLAIN if PLAIN[w] in ENDS)})[a-z_" ]*[:=] *\d+ *"""
_ONE_JUMP = re.compile(rf"(?im)^{_END}\n{_END}(\n +(type|kind):.*)?$")
_UNMATCHED = Problem("Line {line}: the bracket {text} has no partner.")


def refuse(problem: Problem, line: int = 0, text: object = "") -> BoardError:
    return BoardError([Problem(problem.template, line=line, text=text)])


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise BoardError([Problem("A board file can be at most {most} kB.", most=64)])


def as_text(source: bytes) -> str:
    return str(decoded(source, "cp1252", "latin_1"))


def blocks(source: bytes) -> Iterator[tuple[int, list[str]]]:
    """Each line with its number, except that a bracket runs on until it closes."""
    lines, first = _lines(source), 1
    opened: list[tuple[int, str]] = []
    for line, text in enumerate(lines, 1):
        for sign in re.findall(r"[][(){}]", re.sub(_QUOTED, "", NAME.sub("", text))):
            if sign in "([{":
                opened.append((line, sign))
            elif not opened or opened.pop()[1] + sign not in ("()", "[]", "{}"):
                raise refuse(_UNMATCHED, line, sign)
            if len(opened) > 12:
                raise refuse(Problem("Line {line} has too many brackets open."), line)
        if not opened:
            yield first, lines[first - 1 : line]
            first = line + 1
    if opened:
        raise refuse(_UNMATCHED, *opened[-1])


def _lines(source: bytes) -> list[str]:
    require_small(len(source))
    text = re.sub("[\x1a\ufeff\u200b-\u200f\u2060]", "", "\n".join(as_text(source).splitlines()))
    if re.search("[\0-\x08\x0e-\x1f]", text):
        raise refuse(Problem("This is not a text file. Save the board as JSON, CSV or text."))
    if re.match(r"\s*<[?\w]", text):
        raise refuse(Problem("XML cannot be read. Save the board as JSON, CSV or text."))
    text = _COMMENT.sub(lambda match: match["keep"] or "\n" * match[0].count("\n"), text)
    text = _ONE_JUMP.sub(lambda jump: jump[0].replace("\n", " ") + "\n" * jump[0].count("\n"), text)
    return [_BULLET.sub("", line) for line in text.split("\n")]
