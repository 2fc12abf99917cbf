"""The grammar, over plain words. A crocodile or trampoline may leave out its second number."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bot.boardfile.facts import LONE_NUMBER, Fact, refuse
from engine.board import CROCODILE_STEP, TRAMPOLINE_STEP, Jump, JumpKind
from engine.problems import Problem

NUMBER = r"(?<!\S)-?\d+ "
UNKNOWN = r"“([^”]+)” "
KIND = r"(?:snake|ladder|crocodile|trampoline|jump)s? "
END = r"(?:from|to|head|tail|bottom|top) "
_UNIT = r"(?:squares|rows|columns) "
MEASURE = rf"(?:size |{_UNIT}){{1,3}}{NUMBER}(?:squares )?|{NUMBER}{_UNIT}|^{NUMBER}(?:, )?size $"
_COUNT = rf"{NUMBER}(?:{KIND})?|{KIND}(\( {NUMBER}\) |0 )|(?:snakes|ladders|jumps) {NUMBER}(?:- )?"
_LINKED_PAIR = rf"(?:{END})*{NUMBER}(?:- |(?:[-,] )?(?:{END})+){NUMBER}"  # tail 6, head 16
_PAIRS = rf"(?:{_LINKED_PAIR}(?:, )?|{NUMBER}{NUMBER}(?:, |$))*"  # 16-6 47-26, or 16 6, 47 26

UNKNOWN_WORD = Problem(
    "Line {line}: “{text}” means nothing in a board. Remove it, or put # before a comment."
)
UNCLEAR = Problem(
    "Line {line}: it is not clear which numbers belong together. Write each jump as 16 -> 6."
)
NO_SQUARE = Problem("Line {line}: {text} is not a square.")
_GRID = Problem("Line {line}: a grid of squares cannot be read. Write each jump as 16 -> 6.")


def numbers_in(words: str) -> list[int]:
    return list(map(int, re.findall(NUMBER, words)))


def label_in(words: str, otherwise: str = "") -> str:
    kinds: list[str] = re.findall(KIND, words)
    return kinds[-1].strip().replace("jumps", "") if kinds else otherwise


def step_of(label: str) -> int | None:
    return {"crocodile": CROCODILE_STEP, "trampoline": TRAMPOLINE_STEP}.get(label.rstrip("s"))


def is_count(text: str, words: str) -> bool:
    """`Crocodiles: 14` is a crocodile, so a count of them has to say that it is one."""
    says_so = re.match(r"(?i)\W*(num|total)", text) and re.fullmatch(KIND + NUMBER, words)
    return bool(says_so or re.fullmatch(_COUNT, words))


def jumps(words: str, label: str, line: int, text: str) -> Iterator[Fact]:
    """`label` is the kind in force. One that is given inside brackets ends with them."""
    if spoilt := re.search(r"“([#\d-][^”]+)”", words):
        raise refuse(NO_SQUARE, line, spoilt[1])
    words = re.sub(rf"(?<=\d )\( ({KIND})\) ", r"\1", words)  # 14 -> 12 (crocodile)
    words = re.sub(rf"({KIND})({END}{NUMBER}(?:, )?)\1", r"\1\2", words)  # snake head, snake tail
    words = re.sub(rf"^(snake (?:{END})?{NUMBER})snakes ", r"\1", words)  # Snake on 16 slides to 6
    if re.fullmatch(rf"({NUMBER}(- |to )?{NUMBER}{KIND})+", words):  # 16-6 snake, 4-14 ladder
        words = re.sub(f"(.*?)({KIND})", r"\2\1", words)
    for stretch, bracket in re.findall(r"([^()]*)([()] |$)", words):
        unknown, numbers = re.findall(UNKNOWN, stretch), numbers_in(stretch)
        if unknown and (numbers or (stretch + bracket).endswith("” ( ")):
            raise refuse(UNKNOWN_WORD, line, unknown[0])
        if re.search(f"{END}$", stretch) and (numbers or bracket == "( "):
            raise refuse(UNCLEAR, line)
        if unknown:
            yield Fact("skipped", line, " ".join(unknown))
        if len(kinds := re.findall(KIND, stretch)) == 1 and len(numbers) < 3:
            stretch = kinds[0] + stretch.replace(kinds[0], "")  # One jump may end with its kind.
        for run in re.split(f"(?={KIND})", stretch):
            kind = label_in(run, label)
            for jump in _run(re.sub(KIND, "", run), kind, bracket == ") ", line):
                yield Fact("jump", line, text, label=kind, jump=jump)
        label = label if bracket == ") " else label_in(stretch, label)


def _run(run: str, label: str, is_bracketed: bool, line: int) -> list[Jump]:
    kind, step, numbers = label.rstrip("s"), step_of(label), numbers_in(run)
    gaps = [b - a for a, b in pairwise(numbers)]
    if step and not re.search("- |to ", run) and (len(numbers) != 2 or label.endswith("s")):
        if gaps != [step]:
            return [Jump(n, n + step, JumpKind(kind)) for n in numbers]
        if not is_bracketed:
            raise refuse(UNCLEAR, line)  # Two crocodiles, or the ends of one?
    if len(numbers) == 1:
        raise refuse(LONE_NUMBER, line, numbers[0])
    if len(numbers) > 2 and not re.fullmatch(_PAIRS, run):
        raise refuse(_GRID if sorted(numbers)[1] < 1 or {*gaps} <= {1, -1} else UNCLEAR, line)
    ends = [(name.strip(), int(n)) for name, n in re.findall(rf"({END}|- )?({NUMBER})", run)]
    return [_jump(*pair, kind, line) for pair in zip(ends[::2], ends[1::2], strict=True)]


def _jump(first: tuple[str, int], second: tuple[str, int], kind: str, line: int) -> Jump:
    """Each end has a name, or none. Without a `kind` the names decide, or else the direction."""
    names = {first[0], second[0]}
    kind = kind or ("snake" if "head" in names else "ladder" if "bottom" in names else "")
    start_names = {"from", "head", "top" if kind in ("snake", "crocodile") else "bottom"}
    if (all(names) and len(names & start_names) != 1) or (len(names) == 1 and all(names)):
        raise refuse(UNCLEAR, line)
    is_backwards = second[0] in start_names or first[0] not in {"", *start_names}
    start, end = (second[1], first[1]) if is_backwards else (first[1], second[1])
    return Jump(start, end, JumpKind(kind or ("snake" if end < start else "ladder")))
