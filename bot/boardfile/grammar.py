"""The grammar, over plain words.

size = MEASURE NUMBER | NUMBER MEASURE         rows 5, or 30 squares
run  = [KIND] (jump [","])...                  snakes: 16-6, 47-26
jump = [END] NUMBER ["-"] [END] NUMBER         16 to 6, or tail 6 head 16
"""

from collections.abc import Iterator
from itertools import groupby, pairwise

from bot.boardfile import refusals
from bot.boardfile.refusals import UNCLEAR, refuse
from bot.boardfile.words import ENDS, KINDS, LISTS, MEASURES, SIGNS, Word, Words
from engine import Jump, JumpKind
from engine.board import CROCODILE_STEP, TRAMPOLINE_STEP

STEPS = {"crocodile": CROCODILE_STEP, "trampoline": TRAMPOLINE_STEP}


def sizes(words: Words) -> tuple[list[tuple[Word, int]], Words]:
    """The measures that the words give, and the other words."""
    found: list[tuple[Word, int]] = []
    rest = Words()
    if words.without(",")[1:] == ["size"]:  # A table's row may end with its kind.
        words.reverse()
    for word in words:
        match [*rest[-1:], word]:
            case [int(n), key] | [key, int(n)] if key in MEASURES and word != "size":
                found.append(("size" if key == "squares" else key, n))
                rest.pop()
            case [key, _] if key in MEASURES and word in SIGNS | MEASURES:
                pass
            case _ if not (found and word == "squares"):
                rest.append(word)
    return found, rest


def is_count(words: Words, short: bool) -> bool:
    match words.without(*SIGNS):
        case [kind, int()] if kind in KINDS:
            return "(" in words or (kind in LISTS and not short)
        case [int(), kind]:
            return kind in KINDS
        case [int()]:
            return not short and not words.among({"-", ","})  # Those begin half a jump.
    return False


def jumps(words: Words, label: str, line: int) -> Iterator[Jump]:
    """`label` is the kind in force until the words name another."""
    for word in words.unknown:
        spoilt = len(word) > 1 and word[0] in "#-0123456789"
        raise refuse(refusals.NO_SQUARE if spoilt else refusals.UNKNOWN_WORD, line, word)
    pairs = set(pairwise(words.without("-")))
    if any((end, "(") in pairs for end in ENDS):
        raise refuse(UNCLEAR, line)
    for kind, run in _runs(words, label):
        for ends in _ends(run, kind.rstrip("s") if ("(", "(") in pairs else kind, line):
            yield _jump(ends, kind.rstrip("s").replace("jump", ""), line)


def _split(words: Words, *signs: str) -> list[Words]:
    return [Words(part) for is_sign, part in groupby(words, signs.__contains__) if not is_sign]


def _runs(words: Words, label: str) -> Iterator[tuple[str, Words]]:
    for group in _split(words, "(", ")"):
        kinds = KINDS.intersection(group)
        if len(kinds) == 1 and not kinds & LISTS and len(group.numbers) < 3:
            label = kinds.pop()  # A single jump may end with its kind.
        run = Words()
        for word in group:
            if word not in KINDS:
                run.append(word)
            elif word != label or not run.among(ENDS):  # Not "snake head 16, snake tail 6".
                yield label, run
                label, run = str(word), Words()
        yield label, run


def _is_paired(words: Words) -> bool:
    """`16 6`, or `16-6 47-26`, in which links hold the pairs together."""
    sizes = [len(part) for part in _split(words, "-")]
    return sizes in ([], [2], [1, *[2] * (len(sizes) - 2), 1])


def _ends(run: Words, label: str, line: int) -> list[dict[Word, int]]:
    numbers, step = run.numbers, STEPS.get(label.rstrip("s"))
    steps = {b - a for a, b in pairwise(numbers)}
    if not run.among(ENDS):
        if step and "-" not in run[1:] and (len(numbers) != 2 or label in LISTS):
            if len(numbers) == 2 and steps == {step} and run[0] == "-":
                raise refuse(UNCLEAR, line)  # Two crocodiles, or the ends of one?
            return [{"from": number} for number in numbers]
        if len(numbers) > 2 and not all(map(_is_paired, _split(run, ","))):
            is_grid = sorted(numbers)[1] < 1 or steps <= {1, -1}
            raise refuse(refusals.GRID if is_grid else UNCLEAR, line)
    found: list[dict[Word, int]] = []
    for before, word in pairwise(["", *run.without(*SIGNS)]):
        if isinstance(word, int):
            if not found or len(found[-1]) == 2:
                found.append({})
            name = before if before in ENDS else "to" if found[-1] else "from"
            if name in found[-1]:
                raise refuse(UNCLEAR, line)
            found[-1][name] = word
    return found


def _jump(ends: dict[Word, int], kind: str, line: int) -> Jump:
    """Without a `kind`, the names of the ends decide, or else the direction."""
    if ends.keys() == {"from"} and kind in STEPS:
        ends["to"] = ends["from"] + STEPS[kind]
    if len(ends) == 1:
        raise refuse(refusals.LONE_NUMBER, line, *ends.values())
    kind = kind or ("snake" if "head" in ends else "ladder" if "bottom" in ends else "")
    starts = {"from", "head", "top" if kind in ("snake", "crocodile") else "bottom"}
    if len(starts.intersection(ends)) != 1:
        raise refuse(UNCLEAR, line)
    start, end = (ends[name] for name in sorted(ends, key=lambda name: name not in starts))
    return Jump(start, end, JumpKind(kind or ("snake" if end < start else "ladder")))
