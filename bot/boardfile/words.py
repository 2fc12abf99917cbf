"""Text as plain words: `Chutes: 16→6` is `["snakes", 16, "-", 6]`."""

import math
import re

Word = int | str
LISTS = {"snakes", "ladders", "crocodiles", "trampolines", "jumps"}
KINDS = {"snake", "ladder", "crocodile", "trampoline", *LISTS}
ENDS = {"from", "to", "head", "tail", "bottom", "top"}
MEASURES = {"size", "squares", "rows", "columns"}
SIGNS = {"link": "-", "comma": ",", "open": "(", "close": ")"}
_GRAMMAR = {*KINDS, *ENDS, *SIGNS.values()}
_SYNONYMS = (
    "snake chute slide s, snakes chutes slides, ladder l, crocodile croc, crocodiles crocs, "
    "jumps moves transitions links portals, from start source src begin origin, head mouth, "
    "to end dest destination dst target, bottom foot base, squares cells tiles spaces, "
    "rows height, columns cols width"
)
_FILLERS = (
    "a an the and at on of is are has with goes leads up down back square cell tile position "
    "positions pos board grid matrix jump pairs list dict map number num go const let var type kind"
)
PLAIN = {word: word for word in KINDS | ENDS | MEASURES} | dict.fromkeys(_FILLERS.split(), "")
PLAIN |= {word: alike[0] for alike in map(str.split, _SYNONYMS.split(",")) for word in alike}
KNOWN = "|".join(sorted(PLAIN.keys() - {"s", "l"}, key=len, reverse=True))
_CODE = {"put", "add", "set", "new", "int", "final", "static", "spots", "locations", "total"}
_TOKEN = re.compile(
    r"""(?P<sides> \d{1,3}\ ?(x|×|by)\ ?\d{1,3}\b
        | ^\W{0,9}((board|grid|size|dimensions?|length)["\s:=,;(\[_]{0,9}){1,2}
          (\d{2,3}|\d\d?[\s,;*]+\d\d?)\W*$ )
      | (?P<date> ((\d\d?[-/.]){2}\d{4} | \d{4}([-/.]\d\d?){2}) ([ T]\d+:[\d:]+)? )
      | (?P<no_square> \#[^\d\s,;\#]+(0!)? | \d\d?(st|nd|rd|th)\b | \b[sl](?=\d)
        | (?<=\d\ )of(?=\ \d) | \b(up|down|back)(?=\ \d) | (cell|tile|square|font).?size )
      | (?P<whole> ((?<![\w-])[-−])?\d{1,9}(\.00?)?(?!\.?\d) ) | \d+(\.\d+)*
      | (?P<link> [-–—=]{0,8}> | [-–—:=→⇒➡➔⟶] ) | (?P<comma> [,;\t|] )
      | (?P<open> [(\[{] ) | (?P<close> [)\]}] ) | (?P<name> [^\W\d]+(['’.][^\W\d]+)* )
      | [^\s"'“”‘’`*.!•&\U0001f300-\U0001faff\ufe0f]""",
    re.IGNORECASE | re.VERBOSE,
)


class Words(list[Word]):
    @property
    def numbers(self) -> list[int]:
        return [word for word in self if isinstance(word, int)]

    @property
    def unknown(self) -> list[str]:
        return [word for word in self if isinstance(word, str) and word not in _GRAMMAR]

    @property
    def bare(self) -> "Words":
        return Words(word for word in self if word not in SIGNS.values())

    def among(self, wanted: set[str]) -> list[str]:
        return [str(word) for word in self if word in wanted]


def words_of(text: str) -> Words:
    """A link or a comma is kept only after a number, where it says what belongs together."""
    words, in_code = Words(), "[" in text or "{" in text
    for token in _TOKEN.finditer(text):
        if token["sides"]:
            words += ["size", math.prod(map(int, re.findall(r"\d+", token[0])))]
        elif token["whole"]:
            words.append(int(float(token[0].replace("−", "-"))))
        elif token["name"]:
            words += _meaning(token[0], in_code)
            if {str(word).rstrip("s") for word in words[-2:]} == {"snake", "ladder"}:
                words[-2:] = ["jumps"]
        elif token["link"] and words[-1:] == [","]:
            words[-1] = "-"
        elif not (token["link"] or token["comma"]) or Words(words[-1:]).numbers:
            words.append(SIGNS.get(token.lastgroup or "", token[0][:20]))
    return words


def _meaning(name: str, in_code: bool) -> list[str]:
    """Known words may run together, as in `boardSize` or `snakes.put`."""
    parts = re.findall(r"[^_. ]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", name).lower())
    parts = [part for part in parts if part not in _CODE or not (in_code or parts[1:])]
    known = re.findall(rf"{KNOWN}|\b[sl]\b", " ".join(parts))
    is_known = "".join(known) == "".join(parts)
    return [PLAIN[word] for word in known if PLAIN[word]] if is_known else [name[:20]]
