"""Text in plain words, each followed by a space: `Big chutes: 16→6` is `“Big” snakes 16 - 6 `."""

import math
import re
from functools import lru_cache

_MEANINGS = {
    "snake": "snake chute slide", "snakes": "snakes chutes slides",
    "ladder": "ladder", "ladders": "ladders",
    "crocodile": "crocodile croc", "crocodiles": "crocodiles crocs",
    "trampoline": "trampoline", "trampolines": "trampolines",
    "jumps": "jumps moves transitions links portals",
    "from": "from start source src begin origin", "to": "to end dest destination dst target",
    "head": "head mouth", "tail": "tail", "bottom": "bottom foot base", "top": "top",
    "size": "size", "squares": "squares cells tiles spaces",
    "rows": "rows height", "columns": "columns cols width",
    "": "a an the and at on of is are has with there goes go leads up down back square cell tile "
    "position positions pos spots locations board grid matrix jump pairs list dict map number num "
    "total int add put type kind",
}  # fmt: skip
_PLAIN = {word: meaning for meaning, words in _MEANINGS.items() for word in words.split()}
KNOWN = "|".join(sorted(_PLAIN, key=len, reverse=True))
NAME_KEYS = "name|title|description|author|comment|notes?"
QUOTED = r""""(?:\\.|[^"\\\n]){0,500}"|(?<!\w)'[^'\n]{0,500}'(?!\w)"""
_COMMENT = rf"""(?imx)
    (?P<no_comment> {QUOTED} | (?<=[a-z]\ )\#\d         # Ladder #2
      | ^\#(?=[,;\t][^\d\n]*\b(from|start|head)\b[^\d\n]*$)     # The header #,From,To
      | \#(\w|div)/\w\b                                 # A spreadsheet's #N/A, in any language,
      | \#(?!\d\d?\d?\b|({KNOWN})\b)[^\s,;]{{0,20}}     # and its other errors,
        (?=\ ?([,;\t|]|->){{1,3}}\s?([\d\#]|snake|ladder)) )    # if the row goes on.
    | (\#|//).* | /\*(?s:.*?)(\*/|\Z) | ^```\w*"""
_PREFIX = r"""(?ix) ^\s*[+–•]\s                               # A bullet, or code's own words,
    | ^\s*((export|default|private|public|static|final|const|let|va[lr]|local)\ |(self|this)\.|\$)+
      (?=\w.*=|{)
    | ^\s*\d\d?[.)]\s(?=\D*\d+\D+\d|[a-z]{3})                # "2) ", before a jump or a word.
    | (?<=[a-z]\ )\#?\d\d?:(?=\D+\d+\ ?(->|to)\ ?\d+\W*$)    # The "#2:" of Ladder #2: 4 -> 14"""
_FOLDED = rf"(?im)^(( *)(?:{NAME_KEYS}):) *[>|][-+]?((?:\n+\2 .*)+)"  # YAML's long texts
_SIGNS = {"link": "- ", "comma": ", ", "open": "( ", "close": ") "}
_TOKEN = r"""(?ix)
    (?P<size> \d{1,3}\ ?(x|×|\*|by)\ ?\d{1,3}\b       # 5x6, or a line like Board 5 6 or Grid 1-30
      | ^\W{0,9}((board|grid|size|squares|dimensions?|length)["\s:=,;(\[_]{0,9}){1,2}
        (\d\d?[\s,;]+\d\d?|(1\ ?(-|to|\.\.)\ ?)?\d\d\d?)\W*$ )
    | (\d\d?[-/.]){2}\d{4} | \d{4}([-/.]\d\d?){2}([ T][\d:]{5,8})?    # No squares: a date,
    | \#[^\d\s,;\#]+(0!)? | \d\d?(st|nd|rd|th)\b | \b[sl](?=\d)       # #REF!, 2nd, l4,
    | \bages?\ \d+-\d+ | (?<=\d\ )of(?=\ \d) | \b(up|down|back)(?=\ \d)    # 1 of 3, 4 up 10,
    | (?<!end\ )\bto(?=\ (the\ )?start)                               # Back to the start,
    | (cell|tile|square|font|snake|ladder).?(size|width|height) | (?<=\()[sl](?=\))    # or (L).
    | (?P<number> ((?<![\w-])[-−])?\d{1,9}(\.00?)?(?!\.?\d) ) | \d+(\.\d+)*
    | (?P<link> [-–—=]{0,8}> | [-–—:=→⇒➡➔⟶] ) | (?P<comma> [,;\t|] )
    | (?P<open> [(\[{] ) | (?P<close> [)\]}] ) | (?P<word> [^\W\d]+(['’.][^\W\d]+)* )
    | [^\s"'“”‘’`*.!•&\U0001f300-\U0001faff\ufe0f]                    # Anything but decoration."""


def lines_of(text: str) -> list[str]:
    """Without comments, bullets or invisible marks."""
    text = re.sub("[\x1a\ufeff\u200b-\u200f\u2060]", "", "\n".join(text.splitlines()))
    text = re.sub(_COMMENT, lambda match: match["no_comment"] or "\n" * match[0].count("\n"), text)
    text = re.sub(_FOLDED, lambda m: m[1] + m[3].replace("\n", "") + "\n" * m[3].count("\n"), text)
    return [re.sub(_PREFIX, "", line) for line in text.split("\n")]


@lru_cache(maxsize=32)  # A table's keys come again on every row.
def plain(text: str) -> str:
    """A link or a comma is kept only after a number, where it says what belongs together."""
    words = "".join(map(_plain_token, re.finditer(_TOKEN, text.rstrip(",; \t"))))
    words = re.sub(r"(?<!\d )(?<!\S)([-,] )+", "", words)
    return re.sub(r"snakes? ladders? |ladders? snakes? ", "jumps ", words)


def _plain_token(token: re.Match[str]) -> str:
    if token["size"]:
        sides = map(int, re.findall(r"\d+", token[0]))
        return f"size {math.prod(sides)} "
    if token["number"]:
        return f"{int(float(token[0].replace('−', '-')))} "
    if token["word"]:
        # Known words may run together, as in `boardSize`, `snakes.put` and `snake_start`.
        word = re.sub("(?<=[a-z])(?=[A-Z])", "_", token[0]).lower()
        parts = re.findall(KNOWN, word := {"s": "snake", "l": "ladder"}.get(word, word))
        if "".join(parts) == re.sub("[_.]", "", word):
            return "".join(f"{_PLAIN[part]} " for part in parts if _PLAIN[part])
    return _SIGNS.get(token.lastgroup or "", f"“{token[0][:20]}” ")
