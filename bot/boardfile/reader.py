"""The one step from statements, whichever format gave them, to a size and jumps."""

import math
import re

from bot.boardfile import grammar, titles
from bot.boardfile.text import NAME, refuse
from bot.boardfile.words import KINDS, LISTS, Word, Words, words_of
from engine import Board, BoardError, Jump, Rules
from engine.analysis.validation import shape_errors
from engine.board import MAX_SIZE, MIN_SIZE
from engine.problems import Problem

_MAYBE_SIZE = Problem(
    "Line {line}: it is not clear whether “{text}” gives the size. Write the size as size: 100."
)
_TWO_BOARDS = Problem(
    "The file holds two boards: a second starts on line {line}. Give each its own file."
)


class Reader:
    def __init__(self) -> None:
        self.line, self.heading = 0, ""
        self.jumps: list[tuple[Jump, int]] = []
        self.sizes: dict[Word, int] = {}
        self.ignored: list[str] = []
        self._seen: set[Word] = set()
        # The last lone number: its line, its words, what it counts, and the jumps and skips above.
        self._count: tuple[int, Words, str, int, int] | None = None
        self._opening = "", 0
        # Refusals that wait on what the rest of the file holds.
        self._if_no_size: BoardError | None = None
        self._if_jumps_follow: BoardError | None = None

    def once(self, part: Word) -> None:
        if part in self._seen:
            raise refuse(_TWO_BOARDS, self.line)
        self._seen.add(part)

    def skip(self, text: str, words: Words) -> None:
        """Reports the text, unless its `words` may hold a jump or the size."""
        self.ignored.append(text := " ".join(text.split()).strip(",; ")[:80])
        if titles.SETTING.match(text) and len(words.numbers) < 3:
            return
        if titles.has_pair(words):
            raise refuse(grammar.UNKNOWN_WORD, self.line, [*words.unknown, text][0])
        if titles.may_be_size(text, words):
            self._if_no_size = refuse(_MAYBE_SIZE, self.line, text)

    def _skip_name(self, name: re.Match[str]) -> str:
        key, quoted = name[1].lower(), name[2]
        if key == "name" and not (name.start() or self.heading):
            self.once(key)
        is_loose = key in ("name", "title") and not quoted
        self.skip(name[0], Words(words_of(name[0])[1:] if is_loose else []))
        return ""

    def read(self, text: str) -> None:
        """A statement is a title, a heading, a count or jumps, and any of them may give a size."""
        text, words = self._take_sizes(NAME.sub(self._skip_name, text))
        kinds, numbers = words.among(KINDS), words.numbers
        label = [self.heading, *kinds][-1].replace("jumps", "")
        short = label.rstrip("s") in grammar.STEPS
        among_jumps = self.heading or (self.jumps and not re.match(r"[A-Z_]{3,} *=", text))
        if titles.is_title(text, words, at_top=not among_jumps):
            self.skip(text, words)
            if kinds:  # "Snake pit" may be a title, so the direction of each jump decides.
                self.heading = label if short else ""
            elif self.jumps and not numbers and not re.search(r"[-:=] *\S", text):
                self._if_jumps_follow = refuse(grammar.UNKNOWN_WORD, self.line, words.unknown[0])
        elif not numbers and not words.unknown:
            self.heading = label if len(set(kinds)) < 2 else ""
        elif grammar.is_count(text, words, short):
            self._check_count()
            counts = label if self._count or not self.jumps else "names"
            self._count = self.line, words, counts, len(self.jumps), len(self.ignored)
            self.heading = label
        else:
            if label and len(self.jumps) == 1:
                self._seen.add("label")
            elif not (label or self.jumps):
                self._opening = " ".join(text.split()), self.line
            self.take_jumps(words)
            if kinds and kinds[-1] in LISTS:  # It may run on, but "16, 6" is no two crocodiles.
                self.heading = "" if short else label

    def _take_sizes(self, text: str) -> tuple[str, Words]:
        sizes, words = grammar.sizes(words_of(text))
        if words.bare[:1] == ["size"]:
            raise refuse(Problem("Line {line}: the size has no number."), self.line)
        for key, value in sizes:
            if key in self.sizes and (self.sizes[key] != value or self.jumps):
                raise refuse(_TWO_BOARDS, self.line)
            self.sizes[key] = value
            self._if_no_size = refuse(_MAYBE_SIZE, self.line, f"{key} {value}")
            text = " ".join(w for w in text.split() if not {key, value, "squares"} & {*words_of(w)})
        return text, words

    def take_jumps(self, words: Words) -> None:
        if self._if_jumps_follow:
            raise self._if_jumps_follow
        self.jumps += ((jump, self.line) for jump in grammar.jumps(words, self.heading, self.line))

    def finish(self) -> tuple[Board, tuple[str, ...]]:
        self._check_count()
        self._check_opening()
        board = Board(self._size(), tuple(jump for jump, _ in self.jumps))
        lines = dict(self.jumps)
        if problems := list(shape_errors(board, Rules())):
            raise BoardError(p.on_lines(lines[jump] for jump in p.jumps) for p in problems)
        return board, tuple(dict.fromkeys(filter(None, self.ignored)))

    def _check_count(self) -> None:
        """A lone number counts the jumps or names below it, or at the top is the size."""
        if self._count:
            line, words, counts, jumps, skips = self._count
            below = [jump for jump, _ in self.jumps[jumps:] if jump.kind in counts or not counts]
            if (n := words.numbers[0]) != (len(below) or len(self.ignored) - skips):
                if words != [n] or jumps or counts or self.sizes or not self._could_be_size(n):
                    raise refuse(grammar.LONE_NUMBER, line, n)
                self.sizes["size"] = n

    def _could_be_size(self, n: int) -> bool:
        return MIN_SIZE <= n <= MAX_SIZE and all(max(j.start, j.end) <= n for j, _ in self.jumps)

    def _check_opening(self) -> None:
        """Above labelled jumps, `6 9` may be the sides, and `start: 1, end: 30` the span."""
        text, line = self._opening
        match words_of(text).bare:
            case ["from", 0 | 1, "to", last] if last == self.sizes.get("size") and ":" in text:
                self.ignored.append(text)
                del self.jumps[0]
            case ["from", 0 | 1, "to", _] if "label" in self._seen and ":" in text:
                raise refuse(_MAYBE_SIZE, line, text)
            case [int(a), int(b)] if "label" in self._seen and self._could_be_size(a * b):
                self._if_no_size = refuse(_MAYBE_SIZE, line, text)

    def _size(self) -> int:
        size = self.sizes.pop("size", None)
        if len(self.sizes) == 2:
            area = math.prod(self.sizes.values())
            size = area if size in (None, area) else None
        else:
            self.ignored += [f"{side} {value}" for side, value in self.sizes.items()]
        if size is None and (self._if_no_size or not self.jumps):
            no_jumps = Problem("No jumps were found. Write one on each line, as 16 -> 6.")
            raise self._if_no_size or refuse(no_jumps)
        return 100 if size is None else size
