"""Text as plain words: `Chutes: 16→6` is `["snakes", "-", 16, "-", 6]`."""

import math
import re
from functools import lru_cache

Word = int | str
LISTS = {"snakes", "ladders", "crocodiles", "trampolines", "jumps"}
KINDS = {"snake", "ladder", "crocodile", "trampoline", *LISTS}
ENDS = {"from", "to", "head", "tail", "bottom", "top"}
MEASURES = {"size", "squares", "rows", "columns"}
SIGNS = {"-", ",", "(", ")"}
_GRAMMAR = KINDS | ENDS | SIGNS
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
    "squares": "cells tiles spaces",
    "rows": "height",
    "columns": "cols width",
    "": "a an the and at on of is are has with goes leads up down back square cell tile position "
    "positions pos board grid matrix jump pairs list dict map number num go const let var "
    "type kind",
}
_PLAIN = {word: word for word in KINDS | ENDS | MEASURES}
_PLAIN |= {word: plain for plain, words in _SYNONYMS.items() for word in words.split()}
KNOWN = "|".join(sorted(_PLAIN.keys() - {"s", "l"}, key=len, reverse=True))
_CODE = "put|add|set|new|int|final|static|spots|locations|total"
_TOKEN = re.compile(
    r"""(?P<grid> \d{1,3}\ ?(x|×|by)\ ?\d{1,3}\b
        | ^\W{0,9}((board|grid|size|dimensions?|length)["\s:=,;(\[_]{0,9}){1,2}
          (\d{2,3}|\d\d?[\s,;*]+\d\d?)\W*$ )
      | (?P<date> ((\d\d?[-/.]){2}\d{4} | \d{4}([-/.]\d\d?){2}) ([ T]\d+:[\d:]+)? )
      | (?P<no_square> \#[^\d\s,;\#]+(0!)? | \d\d?(st|nd|rd|th)\b | \b[sl](?=\d)
        | (?<=\d\ )of(?=\ \d) | \b(up|down|back)(?=\ \d) | (cell|tile|square|font).?size )
      | (?P<whole> ((?<![\w-])[-−])?\d{1,9}(\.00?)?(?!\.?\d) ) | \d+(\.\d+)*
      | (?P<link> [-–—=]{0,8}> | [-–—]+ | [:=→⇒➡➔⟶] )
      | (?P<comma> [,;\t|] ) | (?P<open> [(\[{] ) | (?P<close> [)\]}] )
      | (?P<name> [^\W\d]+(['’.][^\W\d]+)* )
      | [^\s"'“”‘’`*.!•&\U0001f300-\U0001faff\ufe0f]""",
    re.IGNORECASE | re.VERBOSE,
)
_SIGN = {"link": "-", "comma": ",", "open": "(", "close": ")"}


class Words(list[Word]):
    @property
    def numbers(self) -> list[int]:
        return [word for word in self if isinstance(word, int)]

    @property
    def unknown(self) -> list[str]:
        return [word for word in self if isinstance(word, str) and word not in _GRAMMAR]

    def among(self, wanted: set[str]) -> list[str]:
        return [str(word) for word in self if word in wanted]

    def without(self, *unwanted: str) -> "Words":
        return Words(word for word in self if word not in unwanted)


def words_of(text: str) -> Words:
    words, in_code = Words(), "[" in text or "{" in text
    for token in _TOKEN.finditer(text):
        if token["grid"]:
            words += ["size", math.prod(map(int, re.findall(r"\d+", token[0])))]
        elif token["whole"]:
            words.append(int(float(token[0].replace("−", "-"))))
        elif token["name"]:
            words += _meaning(token[0], in_code)
            if {str(word).rstrip("s") for word in words[-2:]} == {"snake", "ladder"}:
                words[-2:] = ["jumps"]
        else:
            words.append(_SIGN.get(token.lastgroup or "", token[0][:20]))
    return words


@lru_cache
def _meaning(name: str, in_code: bool) -> list[str]:
    """Known words may run together, as in `boardSize` or `snakes.put`."""
    parts = re.findall(r"[^_. ]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    if in_code or len(parts) > 1:
        parts = [part for part in parts if not re.fullmatch(_CODE, part)]
    known = re.findall(rf"{KNOWN}|\b[sl]\b", " ".join(parts))
    if "".join(known) != "".join(parts):
        return [name[:20]]
    return [_PLAIN[word] for word in known if _PLAIN[word]]
