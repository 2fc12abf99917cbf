"""The one step from statements, whichever format gave them, to a size and jumps."""

import math
from itertools import pairwise
from typing import NamedTuple

from bot.boardfile import grammar, titles
from bot.boardfile.refusals import LONE_NUMBER, MAYBE_SIZE, TWO_BOARDS, UNKNOWN_WORD, refuse
from bot.boardfile.words import KINDS, LISTS, SIGNS, Word, Words, words_of
from engine import Board, BoardError, Jump, Rules
from engine.analysis.validation import shape_errors
from engine.problems import Problem


class Reading(NamedTuple):
    board: Board
    ignored: tuple[str, ...]


class Reader:
    def __init__(self) -> None:
        self.jumps: list[tuple[Jump, int]] = []
        self.sizes: dict[Word, int] = {}
        self.ignored: list[str] = []
        self.heading = ""
        self.seen: set[Word] = set()
        # Lone numbers, each with its line and heading, and the jumps and skips before it.
        self.counts: list[tuple[int, int, str, int, int]] = []
        self.opening = "", 0
        # Refusals that wait on what the rest of the file holds.
        self.if_no_size: BoardError | None = None
        self.if_jumps_follow: BoardError | None = None

    def once(self, part: Word, line: int) -> None:
        if part in self.seen:
            raise refuse(TWO_BOARDS, line)
        self.seen.add(part)

    def skip(self, text: str, line: int, words: Words) -> None:
        """Reports the text, unless its `words` may hold a jump or the size."""
        text = " ".join(text.split()).strip(",; ")[:80]
        self.ignored.append(text)
        if titles.SETTING.match(text) and len(words.numbers) < 3:
            return
        if titles.has_pair(words):
            raise refuse(UNKNOWN_WORD, line, [*words.unknown, text][0])
        if titles.may_be_size(text, words):
            self.if_no_size = refuse(MAYBE_SIZE, line, text)

    def _without_names(self, text: str, line: int) -> str:
        for name in titles.NAME.finditer(text):
            key, quoted = name[1].lower(), name[2]
            if key == "name" and not (name.start() or self.heading):
                self.once(key, line)
            is_loose = key in ("name", "title") and not quoted
            self.skip(name[0], line, Words(words_of(name[0])[1:] if is_loose else []))
        return titles.NAME.sub("", text)

    def read(self, text: str, line: int) -> None:
        text = self._without_names(text, line)
        sizes, words = grammar.sizes(words_of(text))
        if words.without(*SIGNS)[:1] == ["size"]:
            raise refuse(Problem("Line {line}: the size has no number."), line)
        kinds, numbers = words.among(KINDS), words.numbers
        for key, value in sizes:
            if key in self.sizes and (self.sizes[key] != value or self.jumps):
                raise refuse(TWO_BOARDS, line)
            self.sizes[key], self.if_no_size = value, refuse(MAYBE_SIZE, line, f"{key} {value}")
            text = " ".join(w for w in text.split() if not {key, value, "squares"} & {*words_of(w)})
        label = [self.heading, *kinds][-1]
        short = label.rstrip("s") in grammar.STEPS
        if titles.is_title(text, words, at_top=not (self.jumps or self.heading)):
            self.skip(text, line, words)
            if kinds:  # "Snake pit" may be a title, so the direction of each jump decides.
                self.heading = label if short else ""
            elif self.jumps and not numbers and "-" not in words[:-1]:
                self.if_jumps_follow = refuse(UNKNOWN_WORD, line, words.unknown[0])
        elif not numbers and not words.unknown:
            self.heading = label if len(set(kinds)) < 2 else ""
        elif "[" not in text and grammar.is_count(words, short):
            self.counts.append((numbers[0], line, label, len(self.jumps), len(self.ignored)))
            self.heading = label
        else:
            if label and len(self.jumps) == 1:
                self.seen.add("label")
            elif not (label or self.jumps):
                self.opening = " ".join(text.split()), line
            self.take_jumps(words, line)
            if label in LISTS and kinds:  # A list may run on, but "16, 6" is no two crocodiles.
                self.heading = "" if short else label

    def take_jumps(self, words: Words, line: int) -> None:
        if self.if_jumps_follow:
            raise self.if_jumps_follow
        self.jumps += ((jump, line) for jump in grammar.jumps(words, self.heading, line))

    def finish(self) -> Reading:
        self._check_counts()
        self._check_opening()
        board = Board(self._size(), tuple(jump for jump, _ in self.jumps))
        lines = dict(self.jumps)
        if problems := list(shape_errors(board, Rules())):
            raise BoardError(p.on_lines(lines[jump] for jump in p.jumps) for p in problems)
        return Reading(board, tuple(dict.fromkeys(filter(None, self.ignored))))

    def _check_counts(self) -> None:
        """A lone number counts the jumps or names below it, or at the top is the size."""
        end = (0, 0, "", len(self.jumps), len(self.ignored))
        for (n, line, label, jumps, skips), (*_, last, last_skip) in pairwise([*self.counts, end]):
            below = [j for j, _ in self.jumps[jumps:last] if j.kind in label or label in "jumps"]
            if n == (len(below) or last_skip - skips) and not (below and self.counts[0][3]):
                continue
            if jumps or label or self.sizes or n < self._highest():
                raise refuse(LONE_NUMBER, line, n)
            self.sizes["size"] = n

    def _check_opening(self) -> None:
        """Above labelled jumps, `6 9` may be the sides, and `start: 1, end: 30` the span."""
        text, line = self.opening
        match words_of(text).without(","):
            case ["from", "-", 0 | 1, "to", "-", last] if last == self.sizes.get("size"):
                self.ignored.append(text)
                del self.jumps[0]
            case ["from", "-", 0 | 1, "to", "-", _] if "label" in self.seen:
                raise refuse(MAYBE_SIZE, line, text)
            case [int(a), int(b)] if "label" in self.seen and self._highest() <= a * b <= 400:
                self.if_no_size = refuse(MAYBE_SIZE, line, text)

    def _highest(self) -> int:
        return max((max(jump.start, jump.end) for jump, _ in self.jumps), default=401)

    def _size(self) -> int:
        size = self.sizes.pop("size", None)
        if len(self.sizes) == 2:
            area = math.prod(self.sizes.values())
            size = area if size in (None, area) else None
        else:
            self.ignored += [f"{side} {value}" for side, value in self.sizes.items()]
        if size is None and self.if_no_size:
            raise self.if_no_size
        if size is None and not self.jumps:
            raise refuse(Problem("No jumps were found. Write one on each line, as 16 -> 6."))
        return 100 if size is None else size
