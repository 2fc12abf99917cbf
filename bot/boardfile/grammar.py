"""The grammar of jumps, over plain words, and the reasons to refuse a file.

jumps = ([KIND] (pair | ends | square)...)...     snakes - 16 - 6 , 47 - 26
pair  = NUMBER ["-" | ","] NUMBER                 16 6
ends  = [ROLE] NUMBER ROLE NUMBER                 16 to 6, or tail 6 head 16
"""

import re
from collections.abc import Iterator

from bot.boardfile.words import KIND, NUMBER, ROLE, unknown
from engine import Jump, JumpKind
from engine.board import CROCODILE_STEP, TRAMPOLINE_STEP
from engine.problems import BoardError, Problem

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
MAYBE_SIZE = Problem(
    "Line {line}: it is not clear whether “{text}” gives the size. Write the size as size: 100."
)
TWO_BOARDS = Problem(
    "The file holds two boards: a second starts on line {line}. Give each its own file."
)


def refuse(problem: Problem, line: int = 0, text: object = "") -> BoardError:
    return BoardError([Problem(problem.template, line=line, text=text)])


def jumps(words: str, label: str, line: int) -> Iterator[Jump]:
    """`label` is the kind in force until the words name another."""
    if odd := re.search(r"#\S+|\d+\.\d+|\d{10,}", words):
        raise refuse(Problem("Line {line}: {text} is not a square."), line, odd[0])
    if strange := unknown(words):
        raise refuse(UNKNOWN_WORD, line, strange[0])
    if re.search(rf"{ROLE} - \(", words):
        raise refuse(UNCLEAR, line)
    # "snake head 16, snake tail 6" is one snake.
    words = re.sub(rf"((snake|ladder) {ROLE} [-\d, ]+)\2 (?={ROLE})", r"\1", words)
    for part in re.split("[()]", words):
        kinds = re.findall(KIND, part)
        if len(kinds) == 1 and kinds[0][-1] != "s" and len(re.findall(NUMBER, part)) < 3:
            part = f"{kinds[0]} {part.replace(kinds[0], '')}"  # A record may end with its kind.
        for run in re.split(f"({KIND})", part):
            if re.match(KIND, run):
                label = run.rstrip("s") if "( (" in words else run
                continue
            for ends in _ends(run, line) if re.search(ROLE, run) else _pairs(run, label, line):
                yield _jump(ends, label.rstrip("s").replace("jump", ""), line)


def _pairs(run: str, label: str, line: int) -> list[dict[str, int]]:
    numbers = [int(number) for number in re.findall(NUMBER, run)]
    step = STEPS.get(label.rstrip("s"))
    if step and not re.search(r"\d - ", run) and (len(numbers) != 2 or label[-1] == "s"):
        if len(numbers) == 2 and numbers[1] - numbers[0] == step and run[:2] == " -":
            raise refuse(UNCLEAR, line)  # Two crocodiles, or the ends of one?
        return [{"from": number} for number in numbers]
    for part in run.split(",") if len(numbers) > 2 else []:
        if not re.fullmatch(r"|-?\d+ -?\d+|(-?\d+ - -?\d+\b ?)+", part.strip(" -")):
            raise refuse(UNCLEAR, line)
    pairs = (numbers[n : n + 2] for n in range(0, len(numbers), 2))
    return [dict(zip(("from", "to"), pair, strict=False)) for pair in pairs]


def _ends(run: str, line: int) -> list[dict[str, int]]:
    found: list[dict[str, int]] = [{}]
    for role, number in re.findall(rf"(?:({ROLE}|(?<=\d )-) (?:- )?)?({NUMBER})", run):
        role = {"": "from", "-": "to" if found[-1] else "from"}.get(role, role)
        if role in found[-1]:
            raise refuse(UNCLEAR, line)
        found[-1][role] = int(number)
        if len(found[-1]) == 2:
            found.append({})
    return list(filter(None, found))


def _jump(ends: dict[str, int], kind: str, line: int) -> Jump:
    """Without a `kind`, the names of the ends decide, or else the direction."""
    if ends.keys() == {"from"} and kind in STEPS:
        ends["to"] = ends["from"] + STEPS[kind]
    if len(ends) == 1:
        raise refuse(LONE_NUMBER, line, *ends.values())
    match ends:
        case {"top": start, "bottom": end} if kind in ("snake", "crocodile"):
            return Jump(start, end, JumpKind(kind))
        case {"bottom": start, "top": end}:
            return Jump(start, end, JumpKind(kind or "ladder"))
        case {"from": start, "to": end}:
            return Jump(start, end, JumpKind(kind or ("snake" if end < start else "ladder")))
        case (
            {"head": start, "tail": end} | {"head": start, "to": end} | {"from": start, "tail": end}
        ):
            return Jump(start, end, JumpKind(kind or "snake"))
    raise refuse(UNCLEAR, line)
