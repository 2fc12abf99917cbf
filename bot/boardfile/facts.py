"""What a file says, in the same terms for every format.

Each number in a file ends up in one of these facts, or its reader refuses the file. A fact says
only what its own line says. What it means below a heading is settled in `placing`.
"""

from dataclasses import dataclass
from enum import Enum, StrEnum, auto

from engine.board import CROCODILE_STEP, TRAMPOLINE_STEP, JumpKind

_STEPS: dict[JumpKind | None, int] = {
    JumpKind.CROCODILE: CROCODILE_STEP,
    JumpKind.TRAMPOLINE: TRAMPOLINE_STEP,
}


class End(StrEnum):
    START = auto()  # As FROM, but it may also name the board's own first square.
    FROM = auto()
    TO = auto()
    HEAD = auto()
    TAIL = auto()
    BOTTOM = auto()
    TOP = auto()


class Measure(StrEnum):
    SIZE = auto()
    ROWS = auto()
    COLUMNS = auto()


class Form(Enum):
    """How some squares were written, which says whether they belong together."""

    JUMP = auto()  # They are one jump: `16 -> 6`, `[16, 6]`, or a table's row.
    LOOSE = auto()  # Nothing says so: `16, 6` may be one snake or two crocodiles.


@dataclass(frozen=True)
class Label:
    """A word for jumps. It has no kind if it covers several, as `snakes and ladders` does."""

    kind: JumpKind | None
    is_plural: bool

    @property
    def step(self) -> int | None:
        """How far the kind always leads, if it is one that needs only its own square."""
        return _STEPS.get(self.kind)


@dataclass(frozen=True)
class Square:
    number: int
    end: End | None = None


@dataclass(frozen=True)
class Fact:
    line: int
    text: str


@dataclass(frozen=True)
class Squares(Fact):
    squares: tuple[Square, ...]
    form: Form
    label: Label | None = None
    numbering: int = 0  # Its line's place in a numbered list.


@dataclass(frozen=True)
class Heading(Fact):
    """The kind of the jumps below, or the order of their ends, or both."""

    label: Label | None
    ends: tuple[End, ...] = ()
    has_own_jumps: bool = False


@dataclass(frozen=True)
class Size(Fact):
    measure: Measure
    number: int


@dataclass(frozen=True)
class Count(Fact):
    """How many jumps of a kind the file holds."""

    kind: JumpKind | None
    number: int


@dataclass(frozen=True)
class LoneNumber(Fact):
    """A line of one number: a count of what is below, the size, or a crocodile's square."""

    number: int


@dataclass(frozen=True)
class Part(Fact):
    """Something that a board has once, such as its name. A second one starts another board."""


@dataclass(frozen=True)
class Ignored(Fact):
    """No part of a board. Its `doubtful` numbers might be meant as the size, if none is given."""

    doubtful: tuple[int, ...] = ()


@dataclass(frozen=True)
class Aside(Fact):
    """A comment that is no heading. The jumps near it decide whether it can be passed over."""

    has_own_line: bool
    must_report: bool
    may_name_kind: bool = False  # It has unknown words, as `# Alligators` does.
    looks_like_title: bool = False
    doubtful: tuple[int, ...] = ()
    doubtful_at_top: tuple[int, ...] = ()  # Further down, `# 42` may be a crocodile left out.


@dataclass(frozen=True)
class Remark(Fact):
    """A line in unknown words. Where it stands decides whether it can be ignored."""

    word: str  # The one to name if it cannot.
    has_number: bool = False
    is_keyed: bool = False  # As in `limit: 30`.
    looks_like_title: bool = False  # It names the board, or has a date or a number.
    looks_like_heading: bool = False  # It ends in a colon, has columns, or names a crocodile.
    doubtful: tuple[int, ...] = ()
    sizes: tuple[Size, ...] = ()
