"""A board is plain data. `validation` says whether it can be played."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from operator import attrgetter

MIN_SIZE = 10
MAX_SIZE = 400
CROCODILE_STEP = -2
TRAMPOLINE_STEP = 3
_IN_ORDER = attrgetter("start", "end", "kind")


class JumpKind(StrEnum):
    SNAKE = "snake"
    LADDER = "ladder"
    CROCODILE = "crocodile"
    TRAMPOLINE = "trampoline"


@dataclass(frozen=True, order=True, slots=True)
class Jump:
    start: int
    end: int
    kind: JumpKind

    def __reduce__(self) -> tuple[object, ...]:
        # Pickles several times faster than a frozen dataclass's default, and a board can have 400
        # jumps.
        return Jump, (self.start, self.end, self.kind)


@dataclass(frozen=True)
class Board:
    size: int = 100
    jumps: tuple[Jump, ...] = ()
    name: str = "custom"

    def __post_init__(self) -> None:
        # One order, so that equal boards compare, hash and draw alike.
        object.__setattr__(self, "jumps", tuple(sorted(self.jumps, key=_IN_ORDER)))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and (self.layout, self.name) == (other.layout, other.name)

    def __hash__(self) -> int:
        return hash((self.layout, self.name))

    @cached_property
    def layout(self) -> str:
        """The size and jumps as a string, without the name.

        It makes a fast cache key however many jumps there are, since a string's hash is computed
        once.
        """
        return f"{self.size} {[(jump.start, jump.end, str(jump.kind)) for jump in self.jumps]}"

    @classmethod
    def of(
        cls,
        size: int = 100,
        *,
        snakes: Mapping[int, int] | None = None,
        ladders: Mapping[int, int] | None = None,
        crocodiles: Iterable[int] = (),
        trampolines: Iterable[int] = (),
        name: str = "custom",
    ) -> "Board":
        """Build a board from `{from: to}` maps and the squares of the short jumps."""
        jumps = (
            *(Jump(start, end, JumpKind.SNAKE) for start, end in (snakes or {}).items()),
            *(Jump(start, end, JumpKind.LADDER) for start, end in (ladders or {}).items()),
            *(Jump(start, start + CROCODILE_STEP, JumpKind.CROCODILE) for start in crocodiles),
            *(Jump(start, start + TRAMPOLINE_STEP, JumpKind.TRAMPOLINE) for start in trampolines),
        )
        return cls(size, jumps, name)

    def jumps_of(self, kind: JumpKind) -> tuple[Jump, ...]:
        return tuple(jump for jump in self.jumps if jump.kind == kind)

    def starts_jump(self, square: int) -> bool:
        return square in self._by_start

    def chain(self, square: int) -> Iterator[Jump]:
        """The jumps that follow one another from `square`. Endless on a board with a loop."""
        while jump := self._by_start.get(square):
            yield jump
            square = jump.end

    def chain_end(self, square: int, before: frozenset[JumpKind] = frozenset()) -> int:
        """Where the chain from `square` ends, or first meets a jump of a kind in `before`.

        Answers are cached for every square on the way, so each jump is followed only once.
        """
        ends, passed = self._chain_ends.setdefault(before, {}), []
        for jump in self.chain(square):
            if square in ends or jump.kind in before:
                break
            passed.append(square)
            square = jump.end
        end = ends.get(square, square)
        ends.update(dict.fromkeys(passed, end))
        return end

    @cached_property
    def _chain_ends(self) -> dict[frozenset[JumpKind], dict[int, int]]:
        return {}

    @cached_property
    def _by_start(self) -> dict[int, Jump]:
        return {jump.start: jump for jump in self.jumps}
