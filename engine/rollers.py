"""Rollers throw the dice. They have no state, so retrying a roll gives the same faces."""

import hashlib
import hmac
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Protocol

from engine.dice import Dice, Faces

_SPAN = 2**64


class Roller(Protocol):
    def roll(self, dice: Dice, number: int) -> Faces:
        """The faces of a game's roll `number`, counted from 1."""

    def order(self, players: int) -> Sequence[int]:
        """The turn order, as places in the order of joining, counted from 0."""


@dataclass(frozen=True)
class SeededRoller:
    """Every draw is an HMAC of the seed, so whoever learns the seed can check the game."""

    seed: str = field(repr=False)
    salt: str = ""

    def below(self, limit: int, label: str) -> int:
        """A number from 0 to `limit` - 1, each as likely as the next."""
        attempt = 0
        while True:
            message = f"{self.salt}:{label}:{attempt}"
            digest = hmac.digest(self.seed.encode(), message.encode(), "sha256")
            number = int.from_bytes(digest[:8], "big")
            # Numbers past the last whole multiple of `limit` would favour low results, so draw
            # again.
            if number < _SPAN - _SPAN % limit:
                return number % limit
            attempt += 1

    def roll(self, dice: Dice, number: int) -> Faces:
        edges = list(accumulate(dice.face_weights))
        return tuple(
            bisect_right(edges, self.below(edges[-1], f"roll:{number}:{die}")) + 1
            for die in range(1, dice.count + 1)
        )

    def order(self, players: int) -> Sequence[int]:
        waiting = list(range(players))
        return [
            waiting.pop(self.below(len(waiting), f"order:{place}"))
            for place in range(1, players + 1)
        ]


class ScriptedRoller:
    """Gives the listed rolls (a face, or a tuple of faces) and keeps the order of joining."""

    def __init__(self, rolls: Iterable[int | Faces]) -> None:
        self._rolls = [(roll,) if isinstance(roll, int) else tuple(roll) for roll in rolls]

    def roll(self, dice: Dice, number: int) -> Faces:
        if number > len(self._rolls):
            raise ValueError(f"The script ends before roll {number}.")
        faces = self._rolls[number - 1]
        if len(faces) != dice.count or not all(1 <= face <= dice.sides for face in faces):
            raise ValueError(f"Roll {number} of the script, {faces}, does not fit {dice}.")
        return faces

    def order(self, players: int) -> Sequence[int]:
        return range(players)


def seed_hash(seed: str) -> str:
    """Published before a game, so that players can later check that the seed was not changed."""
    return hashlib.sha256(seed.encode()).hexdigest()
