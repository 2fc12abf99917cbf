"""Reduces the many ways to write a thing to one: `Chutes: 16→6` is `snakes - 16 - 6`."""

import math
import re
from functools import lru_cache

KIND = r"\b(?:snakes?|ladders?|crocodiles?|trampolines?|jumps)\b"
ROLE = r"\b(?:from|to|head|tail|bottom|top)\b"
NUMBER = r"(?<!\S)-?\d[\d.]*(?!\S)"
_SYNONYMS = {
    "snake": "chute slide s",
    "snakes": "chutes slides",
    "ladder": "l",
    "crocodile": "croc",
    "crocodiles": "crocs",
    "jumps": "moves transitions links portals",
    "from": "start source src begin origin",
    "to": "end dest destination dst target",
    "head": "mouth",
    "bottom": "foot base",
    "size": "squares cells tiles spaces",
    "rows": "height",
    "columns": "cols width",
    "": "a an the and at on of is are has with goes leads up down back square cell tile position "
    "positions pos board grid jump pairs list dict map number num go const let var type kind",
}
_PLAIN = {word: plain for plain, words in _SYNONYMS.items() for word in f"{plain} {words}".split()}
_PLAIN |= {word: word for word in ("ladders", "trampoline", "trampolines", "tail", "top")}
KNOWN = "|".join(sorted(_PLAIN.keys() - {"s", "l"}, key=len, reverse=True))
_CODE = re.compile("(?i)put|add|set|new|int|final|static|spots|locations|data|config|settings")
QUOTED = r""""(?:\\.|[^"\\\n]){0,500}"|(?<!\w)'[^'\n]{0,500}'(?!\w)"""
ERROR_CELL = r"(?-i:\#(?:N/[AD]|NV|[¡¿]?[A-Z][A-Z/0]{1,12}[!?]))(?!\w|\ [^\W\d]{3})"
_COMMENT = re.compile(
    rf"""({QUOTED}|{ERROR_CELL}|(?<=[,;\t])\#[^\s,;]{{0,20}}(?=[,;\t]\S)|(?<=[a-z]\ )\#\d
      |^\#(?!\d|(?:{KNOWN}|s|l)\b)[^\s,;]{{1,20}}(?=[,;\t]\ ?\d))
    |(?:\#|//).*|/\*(?s:.*?)(?:\*/|\Z)|^```\w*|^[ \t]*[-+–•](?=[ \t])""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)
_TOKEN = re.compile(
    rf"""(?P<grid>\d{{1,3}}\ ?(?:[x×]|by)\ ?\d{{1,3}}\b
        |^\W{{0,9}}(?:(?:board|grid)[ _]?(?:size)?|size|dimensions?)["\s:=,;(\[]{{1,9}}
         \d\d?[\s,;*]{{1,9}}\d\d?\W*$
        |^\W{{0,9}}(?:board[ _]?length|board|length)["\s:=,;]{{1,9}}\d{{2,3}}\W*$)
    |(?P<odd>(?:cell|tile|square|font|token|piece|dice|window|screen)[ _]?(?:size|width|height)
        |{ERROR_CELL}|\d{{1,4}}(?:st|nd|rd|th)\b
        |(?<=\d\ )of(?=\ \d)|\b(?:up|down|back)(?=\ \d)|\bl(?=['’]\w)|\b[sl](?=\d)|['’]s\b)
    |(?P<number>(?:(?<![\w-])[-−])?\d+(?:\.\d+)?)
    |(?P<link>[-–—=]{{0,8}}>|[-–—]+|[:=→⇒➡➔⟶])|(?P<comma>[,;\t|])|(?P<bracket>[()\[\]{{}}])
    |(?-i:[A-Z]?[a-z]+(?=[A-Z]))|[^\W\d_]+|[^\s"'“”‘’`*_.!•&\U0001f300-\U0001faff\ufe0f]""",
    re.IGNORECASE | re.VERBOSE,
)


def without_comments(text: str) -> str:
    """A # in quotes, in "Snake #1" or in a spreadsheet's cell starts no comment."""
    return _COMMENT.sub(lambda match: match[1] or "\n" * match[0].count("\n"), text)


@lru_cache(maxsize=64)
def plain(text: str, code: bool = False) -> str:
    """Unknown words stay as they are, except in `code` such ones as the `put` of `snakes.put`."""
    words = []
    for match in _TOKEN.finditer(text):
        word, sort = match[0], match.lastgroup
        if sort == "grid":
            words += ["size", str(math.prod(map(int, re.findall(r"\d+", word))))]
        elif sort == "number":
            words.append(re.sub(r"\.00?$", "", word.replace("−", "-"))[:20])
        elif sort in ("link", "comma", "bracket"):
            words.append({"link": "-", "comma": ","}.get(sort, "(" if word in "([{" else ")"))
        elif word.lower() in _PLAIN and not sort:
            words.append(_PLAIN[word.lower()])
        elif not sort and "".join(parts := re.findall(KNOWN, word.lower())) == word.lower():
            words += [_PLAIN[part] for part in parts]  # They may run together, as in `boardsize`.
        elif not (code and _CODE.fullmatch(word)):
            words.append(word.replace(" ", "")[:20])
    return re.sub(
        r"\b(snakes? ladders?|ladders? snakes?)\b", "jumps", " ".join(filter(None, words))
    )


def unknown(words: str) -> list[str]:
    return re.findall(rf"(?<!\S)(?!(?:[-,()]|{NUMBER}|{KIND}|{ROLE})(?!\S))\S+", words)
