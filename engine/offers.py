"""The two rules that lay throws out for the player to pick from.

They differ in how throws are dealt, and in what becomes of those that are not taken. Everything
else reads `Game.picks`, and need not know which rule made them.
"""

from dataclasses import replace
from typing import NamedTuple

from engine import events
from engine.dice import Dice, Faces, Throws
from engine.events import Event, PlayerId
from engine.move import HouseRule, Move
from engine.rollers import Roller
from engine.rules import Rules


class Table(NamedTuple):
    """What a deal depends on. `lying` has the throws that are out already."""

    rules: Rules
    lying: Throws
    squares_left: int
    rolls: int
    step: int


class Choice(HouseRule, switch="choice", exact_odds=True):
    """Two fresh throws for each roll."""

    shown = 2

    def tells_apart(self, dice: Dice, faces: Faces) -> None:
        return None

    def deal(self, table: Table, roller: Roller) -> Throws:
        """Numbered by step, so throws that were shown to a player who left are not used again."""
        dice = table.rules.dice_for(table.squares_left)
        faces = tuple(roller.roll(replace(dice, count=dice.count * self.shown), table.step))
        return faces[: dice.count], faces[dice.count :]

    def stay(self, others: Throws) -> Throws:
        return ()

    def tell(self, player: PlayerId, others: Throws) -> list[Event]:
        return [events.ThrowDiscarded(player, faces) for faces in others]


class Pool(HouseRule, switch="pool", exact_odds=False):
    """Three throws lie out. The two that are not taken stay, and a new one joins them."""

    shown = 3

    def tells_apart(self, dice: Dice, faces: Faces) -> None:
        return None

    def steps(self, move: Move, steps: int) -> int:
        """Where a throw of all the dice could never finish exactly, any throw finishes."""
        left = move.board.size - move.square
        return left if len(move.faces) > move.rules.dice_for(left).count else steps

    def deal(self, table: Table, roller: Roller) -> Throws:
        """Numbered by roll, so a player who leaves changes nothing."""
        missing = range(len(table.lying) + 1, self.shown + 1)
        fresh = (tuple(roller.roll(table.rules.dice, table.rolls + place)) for place in missing)
        return (*table.lying, *fresh)

    def stay(self, others: Throws) -> Throws:
        return others

    def tell(self, player: PlayerId, others: Throws) -> list[Event]:
        return [events.ThrowsLeft(player, others)]


Offer = Choice | Pool
