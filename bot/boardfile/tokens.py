"""Text as rows of tokens. Brackets make nested rows, so JSON, dicts and prose read alike."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from engine.problems import BoardError, Problem

# One letter for each sort of token, so that a row's shape can be matched as a string.
NUMBER, GRID, LINK, COMMA, GROUP, NAME = "N", "G", "-", ",", "[", "M"
KIND, ROLE, SIZE, LIST, TYPE, FILLER, UNKNOWN = "K", "R", "S", "J", "T", "F", "U"

NOT_WHOLE = -(10**10)
_MAX_DEPTH = 12
# Bounds how far a pattern can look for a number, and so the time that any file takes.
_MAX_BETWEEN_NUMBERS = 100
_SORTS = {
    KIND: "snake snakes chute chutes slide slides ladder ladders crocodile crocodiles croc crocs "
    "trampoline trampolines",
    ROLE: "from start source src begin origin to end dest destination dst target "
    "head mouth tail bottom foot base top",
    SIZE: "size squares cells tiles spaces",
    LIST: "jumps moves transitions links portals",
    TYPE: "type kind",
    FILLER: "a an the and at on of is are has with goes leads up down back square cell tile "
    "position positions pos board jump pairs list dict map number go const let var",
}
_WORDS = {word: sort for sort, words in _SORTS.items() for word in words.split()}
_ANY_WORD = "|".join(sorted(_WORDS, key=len, reverse=True))
_STRING = r'"(?:\\.|[^"\\\n]){0,500}"'
_TOKEN = re.compile(
    rf"""
      (?P<name>["'“]?\b(?:board[ _]?)?(?:name|title|description|author|comment|notes?)["'”]?\ *
        (?:[:=]\s*(?:{_STRING}|'[^'\n]*'(?!\w))
          |(?:[:=]|[,;\t](?![ "]{{0,8}}(?:{_ANY_WORD})\b))
           (?:(?![,;]\W{{0,8}}(?:{_ANY_WORD})\b|\d{{1,9}}\ ?(?:--?>|→)\ ?\d)[^\n}}])*))
    | (?P<string>{_STRING})
    | (?P<comment>(?:(?<![a-z]\ )\#|\#(?!\d)|//)[^\n]*|/\*(?s:.*?)(?:\*/|\Z)
        |^```\w*|^[ \t]*[-+–•](?=[ \t]))
    | (?P<grid>\d{{1,3}}\ ?[x×]\ ?\d{{1,3}}\b)
    | (?P<number>(?:(?<![\w-])[-−])?\d+(?:\.\d+)?)
    | (?P<link>[-–—=]{{0,8}}>|[-–—]+|[:=→⇒➡➔⟶]\ufe0f?)
    | (?P<comma>[,;\t|])
    | (?P<mark>[\n()\[\]{{}}])
    | (?P<skip>[\s"'“”‘’`*_.!•&\U0001f300-\U0001faff\ufe0f])
    | (?P<distance>(?<=\d\ )of(?=\ \d)|\b(?:up|down|back)(?=\ \d))
    | (?P<word>[^\W\d_]+|.)
    """,
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


@dataclass(frozen=True)
class Token:
    sort: str
    text: str
    line: int
    value: int = 0
    inside: list["Token"] = field(default_factory=list)


Row = Sequence[Token]


def shape(row: Row) -> str:
    return "".join(token.sort for token in row)


def flat(row: Row) -> list[Token]:
    return [leaf for t in row for leaf in (flat(t.inside) if t.sort == GROUP else [t])]


def refuse(problem: Problem) -> BoardError:
    return BoardError([problem])


def rows(text: str) -> list[list[Token]]:
    """One row for each line, except that a bracket runs on until it closes."""
    lines: list[list[Token]] = [[]]
    brackets: list[Token] = []
    since_number = 0
    for token in _scan(text, 1):
        row = brackets[-1].inside if brackets else lines[-1]
        since_number = since_number + 1 if row and token.sort != NUMBER else 0
        if since_number > _MAX_BETWEEN_NUMBERS and token.text != "\n":
            raise refuse(
                Problem("Line {line} runs on for too long with no number.", line=token.line)
            )
        if (
            token.sort == KIND
            and row
            and row[-1].sort == KIND
            and row[-1].text[:2] != token.text[:2]
        ):
            row[-1] = Token(LIST, "jumps", token.line)  # As in "snakes and ladders".
        elif token.sort != GROUP:
            row.append(token)
        elif token.text == "\n":
            if not brackets:
                lines.append([])
        elif token.text in "([{" and len(brackets) < _MAX_DEPTH:
            row.append(token)
            brackets.append(token)
        elif token.text in "([{":
            raise refuse(Problem("Line {line} has too many brackets open.", line=token.line))
        elif not brackets or brackets.pop().text + token.text not in ("()", "[]", "{}"):
            raise _unmatched(token)
    if brackets:
        raise _unmatched(brackets[-1])
    return _with_records_joined(lines)


def _with_records_joined(lines: list[list[Token]]) -> list[list[Token]]:
    """`from: 3` and `to: 22` may have a line each."""
    joined = lines[:1]
    for row in lines[1:]:
        if all(re.fullmatch("R-N", shape(half)) for half in (joined[-1], row)):
            joined[-1] += row
        else:
            joined.append(row)
    return joined


def _unmatched(token: Token) -> BoardError:
    return refuse(
        Problem("Line {line}: the bracket {text} has no partner.", line=token.line, text=token.text)
    )


def _scan(text: str, line: int, quoted: bool = False) -> Iterator[Token]:
    for match in _TOKEN.finditer(text):
        found = match[0]
        match match.lastgroup:
            case "name":
                yield Token(NAME, found.strip("\"'“").casefold(), line)
            case "string" if not quoted:
                yield from _scan(found[1:-1], line, quoted=True)
            case "grid":
                yield Token(GRID, found, line, math.prod(map(int, re.findall(r"\d+", found))))
            case "number" if re.fullmatch(r"\D?\d{1,9}(\.00?)?", found):
                yield Token(NUMBER, found, line, int(float(found.replace("−", "-"))))
            case "number":
                yield Token(NUMBER, found[:20], line, NOT_WHOLE)
            case "link":
                yield Token(LINK, found, line)
            case "comma":
                yield Token(COMMA, found, line)
            case "mark" if not quoted:
                yield Token(GROUP, found, line)
            case "distance":  # "1 of 3" and "4 up 10" are no pairs of squares.
                yield Token(UNKNOWN, found, line)
            case "word" | "string":
                yield from _words(found, line)
        line += found.count("\n")


def _words(text: str, line: int) -> Iterator[Token]:
    """Known words may be run together, as in `boardSize`."""
    parts = re.findall(_ANY_WORD, text.casefold())
    if "".join(parts) != text.casefold():
        yield Token(UNKNOWN, text[:20], line)
        return
    yield from (Token(_WORDS[word], word, line) for word in parts if _WORDS[word] != FILLER)
