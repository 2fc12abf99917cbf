"""The one step from statements, whichever format gave them, to a size and jumps."""

import re
from typing import NamedTuple

from bot.boardfile import grammar
from bot.boardfile.grammar import LONE_NUMBER, MAYBE_SIZE, STEPS, TWO_BOARDS, UNKNOWN_WORD, refuse
from bot.boardfile.words import KIND, KNOWN, NUMBER, QUOTED, ROLE, plain, unknown
from engine import Board, BoardError, Jump, Rules
from engine.analysis.validation import shape_errors
from engine.board import MAX_SIZE
from engine.problems import Problem

NAME = re.compile(
    rf"""["'“]?\b(?:board[ _]?)?(name|title|description|author|comment|notes?)["'”]?\ *
    (?:[:=]\s*(?:{QUOTED})|(?:[:=]|[,;\t](?![ "]{{0,8}}(?:{KNOWN})\b))
       (?:(?![,;]\W{{0,8}}(?:{KNOWN})\b|\d{{1,9}}\ ?(?:--?>|→)\ ?\d)[^\n}}])*)""",
    re.IGNORECASE | re.VERBOSE,
)
# Settings that are known to have no bearing on the board.
ASIDE = r"(?i:\b(id|version|players?|seats?|dice|rounds?|level|ages?|seed|font|colou?rs?)\b)"
_SIZE = re.compile(
    r"\b(?P<key>size|rows|columns)(?: [-,(]| size){0,9} (?P<after>\d{1,9})(?!\S)"
    r"(?: size(?![-, ]*\d))?|(?<!to )(?<!\d - )(?<!\S)(?P<before>\d{1,9})(?: -)?"
    r" (?:, (?=size[, ]*$))?(?P<unit>size|rows|columns)\b"
)
_DATE = r"(\d\d?[-/.]){0,2}\b(19|20|21)\d\d\b([-/.]\d\d?\b){0,2}( \d\d?(:\d\d)+)?|\b\d+(\.\d+)+"
_JUMPS_IN_A_TITLE = r"\b(snake|ladder)s? (- )?\d+ (- |to )?\d|(\b\d{1,3} (-|to) \d{1,3}\b[ ,]*){2}"
_SPAN = r"from - [01] (, )?to - \d+"  # A ladder, or the board's first and last squares?
_COUNT = re.compile(rf"(?:{KIND} (?:- )?(?:\( )?)?(\d{{1,9}})(?: {KIND})?[-,) ]*")


class Reading(NamedTuple):
    board: Board
    ignored: tuple[str, ...]


class Reader:
    def __init__(self) -> None:
        self.jumps: list[tuple[Jump, int]] = []
        self.sizes: dict[str, tuple[int, int]] = {}
        self.ignored: list[str] = []
        self.heading = ""
        self.seen: set[str] = set()
        # Lone numbers, each with its line, the jumps so far and the skips so far.
        self.counts: list[tuple[int, int, int, int]] = []
        self.may_be_size: set[int] = set()
        self.list_starts: set[int] = set()
        # Sizes that the file may have meant, each with its line and text.
        self.doubts: list[tuple[int, int, str]] = []
        self.first_pair: list[tuple[int, int, str]] = []
        self.span: BoardError | None = None
        self.remark: BoardError | None = None

    def skip(self, text: str) -> None:
        self.ignored.append(" ".join(text.split()).strip(",; ")[:80])

    def once(self, part: str, line: int) -> None:
        """A second name, or a second list of one kind, starts another board."""
        if part in self.seen:
            raise refuse(TWO_BOARDS, line)
        self.seen.add(part)

    def read(self, text: str, line: int) -> None:
        for name in NAME.finditer(text):
            self.skip(name[0])
            if name[1].lower() in ("name", "title") and not re.search(QUOTED, name[0]):
                if re.search(_JUMPS_IN_A_TITLE, plain(name[0])):
                    raise refuse(grammar.UNCLEAR, line)
                sizes = re.findall(r"(?i)\bsize\W{1,2}(\d{1,9})", name[0])
                self.doubts += [(int(size), line, name[0][:80]) for size in sizes]
            if name[1].lower() == "name" and not name.start() and not self.heading:
                self.once("name", line)
        text = NAME.sub("", text)
        words = plain(text, code=bool(re.search(r"[\[{]|\w\(", text)))
        words = _SIZE.sub(lambda size: self._take_size(size, line), words).strip(" ,")
        if re.search(r"\bsize[\"']?\s*[:=,]|^size\b", text, re.I) and not self.sizes:
            raise refuse(Problem("Line {line}: the size has no number."), line)
        words = re.sub(r"\bsize\b", "", words).strip()
        labels, numbers = re.findall(KIND, words), re.findall(NUMBER, words)
        lists = [label for label in labels if label[-1] == "s"]
        short = (labels or [self.heading])[-1].rstrip("s") in STEPS
        if labels and len(self.jumps) == 1:  # Above labelled jumps, "6 9" may be rows and columns.
            self.doubts += self.first_pair
            self.remark = self.remark or self.span
        self.list_starts |= {len(self.jumps)} if lists else set()
        if self._skips(text, words, line):
            self.heading = labels[0] if short and labels else "" if labels else self.heading
            self.skip(text)
            return
        if not numbers and "#" not in words:
            lists = labels if len({label.rstrip("s") for label in labels}) == 1 else labels and [""]
        elif (
            (count := _COUNT.fullmatch(words))
            and "[" not in text
            and (
                (not short and (lists or not labels)) or (labels and re.match(r"\d|\w+ \(", words))
            )
        ):
            self.counts.append((int(count[1]), line, len(self.jumps), len(self.ignored)))
            self.may_be_size |= set() if labels or self.heading else {line}
            lists = labels
        else:
            if not (self.jumps or self.heading) and re.fullmatch(r"\d\d? (, )?\d\d?", words):
                self.first_pair = [(int(numbers[0]) * int(numbers[1]), line, text.strip())]
            if not (self.jumps or self.heading) and re.fullmatch(_SPAN, words):
                self.span = refuse(MAYBE_SIZE, line, " ".join(text.split()))
            self.take_jumps(words, line)
            # A list may run on to the next line, but "16, 6" there is no pair of crocodiles.
            lists = [""] if short and lists else lists
        self.heading = lists[-1] if lists else self.heading

    def take_jumps(self, words: str, line: int) -> None:
        if self.remark:
            raise self.remark
        self.jumps += ((jump, line) for jump in grammar.jumps(words, self.heading, line))

    def _take_size(self, match: re.Match[str], line: int) -> str:
        what, value = match["key"] or match["unit"], int(match["after"] or match["before"])
        if what in self.sizes and (self.sizes[what][0] != value or self.jumps):
            raise refuse(TWO_BOARDS, line)
        self.sizes[what] = value, line
        return ""

    def _skips(self, text: str, words: str, line: int) -> bool:
        """Whether this is a title, a remark or a setting, with nothing like a jump in it."""
        strange, label = unknown(words), re.search(KIND, words)
        keyed = bool(re.match(r"[^:=]*[^:=\s]\s*[:=]\s*\S", text))
        if not (strange or re.fullmatch(r"jumps \d+", words)) or re.search(r"#\S", words):
            return False
        if not re.search(NUMBER, words):
            if self.jumps and not label and not keyed:  # Jumps below it may be another board's.
                self.remark = self.remark or refuse(UNKNOWN_WORD, line, strange[0])
            return True
        dated = not self.jumps and re.search(_DATE, text)
        numbers = re.findall(NUMBER, plain(re.sub(_DATE, "", text)) if dated else words)
        if re.search("[>→{]", text) or (
            re.search(rf"{KIND} (- |\( )*\d", words) and strange and not dated
        ):
            return False
        if re.search(ASIDE, words) and len(numbers) < (3 if re.match(rf"{ASIDE} -", words) else 2):
            return True
        like_jump = self.jumps or re.search(rf"\d , |, \d|^\d+ \S+$|{ROLE} \d|\d {ROLE}", words)
        if len(numbers) > 1 or (
            not dated and ((like_jump and not keyed) or (label and label.start()))
        ):
            return False
        for value in (float(number) for number in numbers if not dated):
            # Under a key, it may also be the side of a square board.
            self.doubts += [(int(value) ** n, line, text.strip()[:80]) for n in (1, 1 + keyed)]
        return True

    def finish(self) -> Reading:
        board = Board(self._size(), tuple(jump for jump, _ in self.jumps))
        lines = dict(self.jumps)
        if problems := list(shape_errors(board, Rules())):
            raise BoardError(p.on_lines(lines[jump] for jump in p.jumps) for p in problems)
        return Reading(board, tuple(dict.fromkeys(filter(None, self.ignored))))

    def _size(self) -> int:
        highest = max((max(jump.start, jump.end) for jump, _ in self.jumps), default=MAX_SIZE + 1)
        ends = [*self.counts[1:], (0, 0, len(self.jumps), len(self.ignored))]
        for (value, line, jumps, skips), (*_, end, last_skip) in zip(
            self.counts, ends, strict=False
        ):
            end = min(self.list_starts.intersection(range(jumps + 1, end)), default=end)
            counts_jumps = value == end - jumps and not self.counts[0][2]
            if counts_jumps or (end == jumps and value == last_skip - skips):  # Or names.
                continue
            if jumps or self.sizes or value < highest or line not in self.may_be_size:
                raise refuse(LONE_NUMBER, line, value)
            self.sizes["size"] = value, line
        size, rows, columns = (
            self.sizes.get(key, (0, 0))[0] for key in ("size", "rows", "columns")
        )
        if rows * columns and size in (0, rows * columns):
            return rows * columns
        for side in sorted(self.sizes.keys() - {"size"}):
            value, line = self.sizes[side]
            if rows * columns or not size:
                raise refuse(MAYBE_SIZE, line, f"{side} {value}")
            self.skip(f"{side} {value}")
        if self.sizes:
            return size
        if not self.jumps:
            raise refuse(Problem("No jumps were found. Write one on each line, as 16 -> 6."))
        for value, line, text in self.doubts:
            if highest <= value <= MAX_SIZE and value != 100:
                raise refuse(MAYBE_SIZE, line, text)
        return 100
