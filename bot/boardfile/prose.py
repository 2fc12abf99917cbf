"""Lines of text as facts. Each is a title, a heading, a count or jumps, and may give the size."""

import re
from collections.abc import Iterator
from difflib import get_close_matches
from itertools import cycle

from bot.boardfile import grammar
from bot.boardfile.facts import Fact, refuse
from bot.boardfile.grammar import END, KIND, MEASURE, NUMBER, UNKNOWN, UNKNOWN_WORD, numbers_in
from bot.boardfile.words import KNOWN, NAME_KEYS, QUOTED, plain
from engine.problems import Problem

# A name without quotes ends at an arrow, or at a known word after a comma.
NAME = re.compile(
    rf"""(?i)["']?\b(?:board.?)?({NAME_KEYS})["']? *(?:[:=,]|- ) *"""
    rf"(?:({QUOTED})|.*?(?=[,;]\W{{0,8}}(?:{KNOWN})\b|\d{{1,9}} ?(?:--?>|→)|}}|$))"
)
_SETTINGS = "id|version|player|seat|dice|round|level|age|seed|font|colou?r"
SETTING = re.compile(rf"(?i)((max|min|num)_?)?({_SETTINGS})s?(\b|_|sides|count)")
_PHRASE = r"[^:=]*\w\W+\w[^:=]*"
_BOTH_ENDS = "from to |to from |head tail |tail head |top bottom |bottom top "
_LEGEND = rf"(?:{KIND})?(\( (?:{END}){{2,4}}\) |(?:{_BOTH_ENDS})+$|to from (?=“))"
_YEAR = r"(?<!\S)(19|20|21)\d\d "
_PAIR = rf"{NUMBER}([-,()] |{END})*{NUMBER}"
_NAMED_SQUARE = rf"({END}|(?!jumps){KIND}){NUMBER}|{NUMBER}([-,] )?({END}|(?!jumps){KIND})"
# An arrow, a number as a key or in a cell of its own, or `16 six`.
_HALF_A_JUMP = r"[>→]|^\W*\d+ *[-:=]|\d *[,;\t|]|[,;\t|] *\d|^\W*\d+ \S+$"
_SIZE_WORDS = "size squares cells tiles rows columns length width height goal finish last"


class Prose:
    def __init__(self, heading: str = "") -> None:
        self.heading, self.has_jumps = heading, False
        # The order of each kind's ends, from a heading such as `snakes (tail, head)`.
        self.legends: dict[str, list[str]] = {}
        # Bare words below a jump. If more jumps follow, they head something unknown.
        self._remark: tuple[int, str] | None = None

    def read(self, text: str, line: int) -> Iterator[Fact]:
        if counted := re.match(r"(\D+\(\d+\)) *:", text):  # Snakes (2): 16-6, 47-26
            yield from self.read(counted[1], line)
            text = text[counted.end() :]
        elif grammar.step_of(self.heading):  # Elsewhere "4. 14" is a pair.
            text = re.sub(r"^\s*\d\d?[.)] ", "", text)
        for name in NAME.finditer(text):
            key, is_quoted = name[1].lower(), name[2]
            if key == "name" and name.start() == 0 and not self.heading:
                yield Fact("once", line, key)
            yield skip(name[0], line, name[0] if key in ("name", "title") and not is_quoted else "")
        text = NAME.sub("", text).strip()
        words = plain(text)
        is_known = re.fullmatch(f"({END})*|jumps ", words) and not re.match(_LEGEND, words)
        if is_known and re.fullmatch(_PHRASE, text[:80]):
            yield skip(text, line)  # A title of known words, such as Snakes and Ladders.
        for measure in re.findall(MEASURE, words):
            sort = next((side for side in ("rows", "columns") if side in measure), "size")
            yield from (Fact("once", line, sort), Fact(sort, line, text, numbers_in(measure)[0]))
            used, parts = set(measure.split()), re.split(r"(?<=[\s,;|])", text)
            text = "".join(part for part in parts if used.isdisjoint(plain(part).split())) or text
        words = re.sub(f"({MEASURE})(, )?|squares ", "", words)
        if words.startswith("size "):
            raise refuse(Problem("Line {line}: the size has no number."), line)
        yield from self._read_rest(text, re.sub("(size|rows|columns) ", r"“\1” ", words), line)

    def _with_ends(self, words: str, kind: str) -> str:
        """After the legend `(to, from)`, `6 16` is `to 6 from 16`."""
        if legend := re.match(_LEGEND, words):
            ends = re.sub(f"(?:from )?({END})to (?={END})", r"\1", legend[1])  # from head to tail
            self.legends[kind], words = re.findall(END, ends), words.replace(legend[1], "")
        names = cycle(self.legends.get(kind) or self.legends.get("") or [""])
        if grammar.step_of(kind) or re.search(END, words):
            return words
        return re.sub(NUMBER, lambda number: next(names) + number[0], words)

    def _read_rest(self, text: str, words: str, line: int) -> Iterator[Fact]:
        label, kinds = grammar.label_in(words, self.heading), {*re.findall(KIND, words)}
        named = self._with_ends(words, label.rstrip("s"))
        if _is_title(text.rstrip(",;|\t "), words, bool(self.heading or self.has_jumps)):
            yield skip(text, line, text)
            if kinds:  # "Snake pit" may be a title, so the direction of each jump decides.
                self.heading = label if grammar.step_of(label) else ""
            elif self.has_jumps and not re.search(r"\d|[:=] *\S", text):
                self._remark = line, re.findall(UNKNOWN, words)[0]
        elif not re.search(f"{NUMBER}|{UNKNOWN}", words):
            self.heading = label if len(kinds) < 2 else ""
        elif grammar.is_count(text, words) and (kinds or not grammar.step_of(label)):
            yield Fact("count", line, text, count := numbers_in(words)[0], grammar.label_in(words))
            self.heading = label if count else ""
        elif self._remark:
            raise refuse(UNKNOWN_WORD, *self._remark)
        else:
            yield from grammar.jumps(named, self.heading, line, text)
            self.has_jumps = True
            if kinds and label.endswith("s"):  # It may run on, but "16, 6" is no two crocodiles.
                self.heading = "" if grammar.step_of(label) else label


def _is_title(text: str, words: str, among_jumps: bool) -> bool:
    """Whether unknown words account for every number, as in `Jungle 2` or `seats: 4`."""
    yearless = re.sub(_YEAR, "", words)
    if re.fullmatch(f"jumps {NUMBER}", words) or re.fullmatch("(?i)board [123]", text):
        return not among_jumps
    if re.search(r"“#[^”]", words) or not re.search(r"“[^\d-]", words):
        return False
    if not numbers_in(words) or (SETTING.match(text) and len(numbers_in(words)) < 3):
        return not re.search(_PAIR, words) or bool(re.search("[:=]", text))
    is_labelled = re.fullmatch(f"(?!jumps){KIND}", plain(text.partition(":")[0]))
    if among_jumps or is_labelled or re.search(f"{_PAIR}|{_NAMED_SQUARE}", yearless):
        return False
    return yearless != words or (len(numbers_in(words)) == 1 and not re.search(_HALF_A_JUMP, text))


def skip(text: str, line: int, suspect: str = "") -> Fact:
    """In the `suspect` part of the text, refuses what may be a jump, and doubts a possible size."""
    text = " ".join(text.split()).strip(",; ")
    words = "" if SETTING.match(text) else re.sub(_YEAR, "", plain(suspect))
    if pair := re.search(_PAIR, words):
        raise refuse(UNKNOWN_WORD, line, [text, *re.findall(UNKNOWN, words[: pair.start()])][-1])
    # A smaller number is not even a board's side, and 100 is the size anyway.
    matters = any(n > 3 and n != 100 for n in numbers_in(words))
    is_like_size = any(
        close[0] == word[0]  # `sise` is, and `miles` is not.
        for word in re.findall("[a-z]+", text[:80].lower())
        for close in get_close_matches(word, _SIZE_WORDS.split(), cutoff=0.75)
    )
    is_keyed = re.search(r"[:=]\W*\d{1,3}$", text[-80:])
    return Fact("doubt" if matters and (is_like_size or is_keyed) else "skipped", line, text)
