"""The grammar, over plain words.

size = MEASURE NUMBER | NUMBER MEASURE         rows 5, or 30 squares
run  = [KIND] (jump [","])...                  snakes: 16-6, 47-26
jump = [END] NUMBER ["-"] [END] NUMBER         16 to 6, or tail 6 head 16
"""

from collections.abc import Iterator
from itertools import groupby, pairwise

from bot.boardfile.text import refuse
from bot.boardfile.words import ENDS, KINDS, LISTS, MEASURES, Word, Words
from engine.board import CROCODILE_STEP, MAX_SIZE, TRAMPOLINE_STEP, Jump, JumpKind
from engine.problems import Problem

STEPS = {"crocodile": CROCODILE_STEP, "trampoline": TRAMPOLINE_STEP}
UNKNOWN_WORD = Problem(
    "Line {line}: “{text}” means nothing in a board. Remove it, or put # before a comment."
)
LONE_NUMBER = Problem(
    "Line {line} has one number, {text}, where a jump needs two. Write a jump as 16 -> 6 "
    "and the size as size: 100."
)
UNCLEAR = Problem(
    "Line {line}: it is not clear which numbers belong together. Write each jump as 16 -> 6."
)
_NO_SQUARE = Problem("Line {line}: {text} is not a square.")
_GRID = Problem("Line {line}: a grid of squares cannot be read. Write each jump as 16 -> 6.")


def sizes(words: Words) -> tuple[list[tuple[Word, int]], Words]:
    """The measures that the words give, and the other words."""
    found: list[tuple[Word, int]] = []
    rest = Words()
    # A table's row may end with its kind.
    for word in words.bare[::-1] if words.bare[1:] in (["size"], ["squares"]) else words:
        match [*rest[-1:], word]:
            case [int(n), key] | [key, int(n)] if key in MEASURES and word != "size":
                found.append(("size" if key == "squares" else key, n))
                rest.pop()
            case [key, _] if key in MEASURES and word in {"(", ")", *MEASURES}:
                pass
            case _ if not (found and word in ("squares", ",") and not rest):
                rest.append(word)
    return found, rest


def is_count(text: str, words: Words, short: bool) -> bool:
    """`short` is for crocodiles and trampolines, which need only one number."""
    match words.bare:
        case [kind, int()] if kind in KINDS:
            return "(" in text or (kind in LISTS and not short and "(" not in words)
        case [int(), *kind] if KINDS.issuperset(kind):
            return bool(kind) or not (short or words.among({"-", "("}))
    return False


def jumps(words: Words, label: str, line: int) -> Iterator[Jump]:
    """`label` is the kind in force until the words name another."""
    for word in words.unknown:
        spoilt = len(word) > 1 and word[0] in "#-0123456789"
        raise refuse(_NO_SQUARE if spoilt else UNKNOWN_WORD, line, word)
    if words[-1:] == ["to"] or any(a in ENDS and b == "(" for a, b in pairwise(words)):
        raise refuse(UNCLEAR, line)
    for _, inside in groupby(words, lambda word: word in ("(", ")")):
        group, run = Words(inside), Words()
        if len(kinds := {*group.among(KINDS)}) == 1 and len(group.numbers) < 3:
            label = [label, *kinds - LISTS][-1]  # A single jump may end with its kind.
        for word, after in pairwise([*group, ""]):
            if word in KINDS and not (word == label and after in ENDS):
                yield from _run(run, label, "(" in words, line)
                label, run = str(word), Words()
            elif isinstance(word, int) or isinstance(after, int):
                run.append(word)
        yield from _run(run, label, "(" in words, line)


def _run(run: Words, label: str, bracketed: bool, line: int) -> Iterator[Jump]:
    kind, numbers = label.rstrip("s").replace("jump", ""), run.numbers
    steps, rest = {b - a for a, b in pairwise(numbers)}, [*run]
    if kind in STEPS and not run.among({"-", *ENDS}) and (len(numbers) != 2 or label in LISTS):
        if len(numbers) == 2 and steps == {STEPS[kind]} and not bracketed:
            raise refuse(UNCLEAR, line)  # Two crocodiles, or the ends of one?
        rest = [word for n in numbers for word in (n, "-", n + STEPS[kind])]
    while rest:
        match rest if rest[0] in ENDS else ["from", *rest[rest[0] == "," :]]:
            case _ if len(numbers) > 2 * MAX_SIZE:  # No board has so many, and `rest` is copied.
                raise refuse(UNCLEAR, line)
            case [one, int(a), str(other), int(b), *rest] if other != "," or not rest:
                yield _jump({one: a, other if other in ENDS else "to": b}, kind, line)
            case [one, int(a), int(b), *rest] if rest[:1] in ([], [","]):
                yield _jump({one: a, "to": b}, kind, line)
            case [one, int(a), *rest] if kind in STEPS and not rest:
                yield _jump({one: a, "to": a + STEPS[kind]}, kind, line)
            case [_, int(a)]:
                raise refuse(LONE_NUMBER, line, a)
            case _:
                raise refuse(_GRID if sorted(numbers)[1] < 1 or steps <= {1, -1} else UNCLEAR, line)


def _jump(ends: dict[Word, int], kind: str, line: int) -> Jump:
    """Without a `kind`, the names of the ends decide, or else the direction."""
    kind = kind or ("snake" if "head" in ends else "ladder" if "bottom" in ends else "")
    starts = {"from", "head", "top" if kind in ("snake", "crocodile") else "bottom"}
    if len(ends) != 2 or len(starts.intersection(ends)) != 1:
        raise refuse(UNCLEAR, line)
    start, end = (ends[name] for name in sorted(ends, key=lambda name: name not in starts))
    return Jump(start, end, JumpKind(kind or ("snake" if end < start else "ladder")))
