"""Which dice are thrown, and how likely each throw is. `rollers` does the throwing."""

import re
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import lru_cache

MAX_DICE = 10
MAX_SIDES = 100
MAX_WEIGHT = 1_000_000

Faces = tuple[int, ...]
Throws = tuple[Faces, ...]


@dataclass(frozen=True, slots=True)
class Dice:
    """`count` dice of `sides` sides.

    `weights` are the faces' relative chances; empty means fair.
    """

    count: int = 1
    sides: int = 6
    weights: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "weights", tuple(self.weights))
        if not (1 <= self.count <= MAX_DICE and 2 <= self.sides <= MAX_SIDES):
            raise ValueError(f"Use 1 to {MAX_DICE} dice of 2 to {MAX_SIDES} sides.")
        if self.weights and not (
            len(self.weights) == self.sides
            and any(self.weights)
            and all(isinstance(w, int) and 0 <= w <= MAX_WEIGHT for w in self.weights)
        ):
            raise ValueError(
                f"Give each of the {self.sides} faces a whole weight from 0 to {MAX_WEIGHT}, "
                "at least one above 0."
            )

    @classmethod
    def parse(cls, name: str) -> "Dice":
        """Read a name such as `d6` or `2d6`."""
        match = re.fullmatch(r"([0-9]{0,3})d([0-9]{1,3})", name.strip().lower())
        if not match:
            raise ValueError(f"{name[:20]!r} names no dice. Write them like d6 or 2d6.")
        return cls(int(match[1] or 1), int(match[2]))

    def __str__(self) -> str:
        return f"{self.count if self.count > 1 else ''}d{self.sides}"

    @property
    def highest(self) -> int:
        return self.count * self.sides

    @property
    def face_weights(self) -> tuple[int, ...]:
        """`weights`, or a 1 for each face if the dice are fair."""
        return self.weights or (1,) * self.sides


@lru_cache(maxsize=64)
def throws(
    dice: Dice, *marks: Callable[[Dice, Faces], Hashable]
) -> tuple[tuple[Faces, float], ...]:
    """Every kind of throw, as one example of it and the chance of that kind.

    Two throws are of one kind if they have the same total, and each function in `marks` gives the
    same answer for both.
    """
    whole = sum(dice.face_weights)
    die = [(face, weight / whole) for face, weight in enumerate(dice.face_weights, 1) if weight]
    found: list[tuple[Faces, float]] = [((), 1.0)]
    for _ in range(dice.count):
        kinds: dict[Hashable, tuple[Faces, float]] = {}
        for before, chance in found:
            for face, face_chance in die:
                faces = (*before, face)
                kind = (sum(faces), *[mark(dice, faces) for mark in marks])
                example, so_far = kinds.get(kind, (faces, 0.0))
                kinds[kind] = (example, so_far + chance * face_chance)
        found = list(kinds.values())
    return tuple(found)
