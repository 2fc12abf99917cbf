"""The choices that are fixed when a game is created."""

from dataclasses import dataclass, field
from enum import StrEnum

from engine.dice import MAX_DICE, Dice

MIN_PLAYERS = 2
MAX_PLAYERS = 6
MAX_ROLLS = 5000


class Finish(StrEnum):
    BOUNCE = "bounce"
    EXACT = "exact"
    ANY = "any"


@dataclass(frozen=True, slots=True, kw_only=True)
class Rules:
    """Each switch turns on the piece of the same name in `house_rules.HOUSE_RULES`."""

    dice: Dice = field(default_factory=Dice)
    finish: Finish = Finish.BOUNCE
    bonus: bool = False
    six_to_start: bool = False
    bump: bool = False
    power_ups: bool = False
    choice: bool = False
    pool: bool = False
    max_players: int = MAX_PLAYERS

    def __post_init__(self) -> None:
        object.__setattr__(self, "finish", Finish(self.finish))
        if not MIN_PLAYERS <= self.max_players <= MAX_PLAYERS:
            raise ValueError(f"A game seats {MIN_PLAYERS} to {MAX_PLAYERS} players.")
        if self.choice and not self.pool and 2 * self.dice.count > MAX_DICE:
            raise ValueError(f"With choice, a throw has up to {MAX_DICE // 2} dice.")

    def dice_for(self, squares_left: int) -> Dice:
        """The dice to roll.

        Under an exact finish that is one die, if the lowest total of the full set would overshoot.
        """
        if self.finish is Finish.EXACT and squares_left < self.dice.count:
            return Dice(1, self.dice.sides, self.dice.weights)
        return self.dice
