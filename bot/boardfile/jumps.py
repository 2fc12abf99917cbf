"""Pairs up the numbers of one row, by the labels and arrows around them."""

import re
from collections.abc import Iterator

from bot.boardfile.tokens import (
    COMMA,
    GROUP,
    KIND,
    LINK,
    LIST,
    NUMBER,
    ROLE,
    UNKNOWN,
    Row,
    Token,
    flat,
    refuse,
    shape,
)
from engine import BoardError, Jump, JumpKind
from engine.board import CROCODILE_STEP, TRAMPOLINE_STEP
from engine.problems import Problem

Found = tuple[Jump, int]

_KINDS = {"sn": "snake", "ch": "snake", "sl": "snake", "la": "ladder", "cr": "crocodile"}
_STEPS = {JumpKind.CROCODILE: CROCODILE_STEP, JumpKind.TRAMPOLINE: TRAMPOLINE_STEP}
_SNAKE_PARTS = {"head": "from", "mouth": "from", "tail": "to"}
_ROLES = {
    **dict.fromkeys(("from", "start", "source", "src", "begin", "origin"), "from"),
    **dict.fromkeys(("to", "end", "dest", "destination", "dst", "target"), "to"),
    **dict.fromkeys(("bottom", "foot", "base"), "bottom"),
    "top": "top",
    **_SNAKE_PARTS,
}


def kind_of(label: Token) -> JumpKind:
    return JumpKind(_KINDS.get(label.text[:2], "trampoline"))


def is_plural(label: Token) -> bool:
    return label.text.endswith("s")


def is_short(label: Token | None) -> bool:
    """Crocodiles and trampolines need only the square that they stand on."""
    return label is not None and kind_of(label) in _STEPS


def unknown_word(word: Token) -> BoardError:
    return refuse(
        Problem(
            "Line {line}: “{text}” means nothing in a board. Remove it, or put # before a comment.",
            line=word.line,
            text=word.text,
        )
    )


def lone_number(number: Token) -> BoardError:
    return refuse(
        Problem(
            "Line {line} has one number, {text}, where a jump needs two. Write a jump as 16 -> 6 "
            "and the size as size: 100.",
            line=number.line,
            text=number.text,
        )
    )


def unclear(token: Token) -> BoardError:
    return refuse(
        Problem(
            "Line {line}: it is not clear which numbers belong together. Write each jump as "
            "16 -> 6.",
            line=token.line,
        )
    )


def jumps_in(row: Row, label: Token | None, depth: int = 0) -> Iterator[Found]:
    """`label` is the kind in force, and `depth` how many brackets ago it was given."""
    labels = [token for token in row if token.sort == KIND]
    if len(labels) == 1 and shape(row).count(NUMBER) in (1, 2) and GROUP not in shape(row):
        # In a single record, the kind may come last.
        row = [*labels, *(token for token in row if token.sort != KIND)]
    run: list[Token] = []
    for token in row:
        if token.sort == GROUP:
            key = run[-2:] if shape(run).endswith(NUMBER + LINK) else []
            before = run[: len(run) - len(key)]
            _require_plain_key(before, token)
            yield from _pairs(before, label, depth)
            yield from jumps_in([*key[:1], *token.inside], label, depth + 1)
            run = []
        elif token.sort == KIND and label and token.text == label.text and ROLE in shape(run):
            continue  # As in "snake head, snake tail".
        elif token.sort in (KIND, LIST):
            yield from _pairs(run, label, depth)
            run, label, depth = [], token if token.sort == KIND else None, 0
        else:
            run.append(token)
    yield from _pairs(run, label, depth)


def _require_plain_key(before: Row, group: Token) -> None:
    """Numbers under a key such as `players` or `from` are not pairs."""
    if key := re.search(r"[UR]-?$", shape(before)):
        inside = shape(flat(group.inside))
        if re.match(r"[^KJ]*N", inside):
            word = before[key.start()]
            raise unknown_word(word) if word.sort == UNKNOWN else unclear(word)


def _pairs(run: Row, label: Token | None, depth: int) -> Iterator[Found]:
    sorts = shape(run)
    if strange := re.search(r"U(?=[^,]*N)|(?<=N)U|(?<=N-)U|(?<=T-)U|(?<=T)U", sorts):
        raise unknown_word(run[strange.start()])
    if NUMBER not in sorts:
        return
    if ROLE in sorts:
        yield from _by_roles(run, label)
        return
    numbers = [token for token in run if token.sort == NUMBER]
    sorts = re.sub(r",*-+,*", LINK, re.sub(r"[^N,-]", "", sorts)).strip(COMMA + LINK)
    parts = re.split(",+", sorts)
    if label and is_short(label) and LINK not in sorts and _are_squares(numbers, label, depth):
        yield from (_jump(label, number) for number in numbers)
    elif len(numbers) == 2 or all(re.fullmatch(r"NN|(N-N)+", part) for part in parts):
        for start, end in zip(numbers[::2], numbers[1::2], strict=True):
            yield _jump(label, start, end)
    elif len(numbers) == 1:
        raise lone_number(numbers[0])
    else:
        faulty = next(n for n, part in enumerate(parts) if not re.fullmatch(r"NN|(N-N)+", part))
        raise unclear(numbers["".join(parts[:faulty]).count(NUMBER)])


def _are_squares(numbers: Row, label: Token, depth: int) -> bool:
    """Whether `crocodiles 14, 12` lists two crocodiles, rather than the two ends of one."""
    if len(numbers) != 2:
        return True
    if not is_plural(label) or depth > 1:
        return False
    if numbers[1].value - numbers[0].value == _STEPS[kind_of(label)] and not depth:
        raise unclear(numbers[0])
    return True


def _by_roles(run: Row, label: Token | None) -> Iterator[Found]:
    ends: dict[str, Token] = {}
    role, implied = "from", None
    for token in run:
        if token.sort == ROLE:
            role = _ROLES[token.text]
            if token.text in _SNAKE_PARTS or role in ("top", "bottom"):
                implied = Token(
                    KIND, "snake" if token.text in _SNAKE_PARTS else "ladder", token.line
                )
        elif token.sort == LINK and ends and role == "from" and "from" in ends:
            role = "to"
        elif token.sort == NUMBER:
            if role in ends:
                raise unclear(token)
            ends[role], role = token, "from"
            if len(ends) == 2:
                yield _from_ends(ends, label or implied)
                ends, implied = {}, None
    if ends.keys() == {"from"} and is_short(label):
        yield _jump(label, ends["from"])
    elif ends:
        raise lone_number(*ends.values())


def _from_ends(ends: dict[str, Token], label: Token | None) -> Found:
    if ends.keys() == {"from", "to"}:
        return _jump(label, ends["from"], ends["to"])
    if ends.keys() != {"top", "bottom"}:
        raise unclear(next(iter(ends.values())))
    if label and kind_of(label) in (JumpKind.SNAKE, JumpKind.CROCODILE):
        return _jump(label, ends["top"], ends["bottom"])
    return _jump(label, ends["bottom"], ends["top"])


def _jump(label: Token | None, start: Token, end: Token | None = None) -> Found:
    if label:
        kind = kind_of(label)
    else:
        kind = JumpKind.SNAKE if end and end.value < start.value else JumpKind.LADDER
    return Jump(start.value, end.value if end else start.value + _STEPS[kind], kind), start.line
