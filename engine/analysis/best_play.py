"""Judges picks by their values: the turns that a lone player still needs, on average."""

from statistics import fmean
from typing import NamedTuple, Protocol

from engine.analysis.choice_values import ChoiceValues
from engine.analysis.pool_values import PoolValues
from engine.board import Board
from engine.commands import Roll
from engine.game import Game, Pick, pick_of
from engine.rules import Rules

# Values closer than this are equal, apart from rounding.
ALIKE = 1e-7


class Values(Protocol):
    @property
    def par(self) -> float: ...

    @property
    def nbytes(self) -> int: ...

    def before(self, game: Game) -> float:
        """The value for the player on turn, before this roll's new throws were dealt."""

    def after(self, pick: Pick) -> float:
        """The value that a pick leaves."""

    def against(self, game: Game, pick: Pick) -> float:
        """Lower for a pick that is better in a game against other players."""


class Verdict(NamedTuple):
    """`stake` is what a pick made at random would have lost, on average."""

    best: Pick
    turns_lost: float
    luck: float
    stake: float


def skill(lost: float, stakes: float) -> float | None:
    """For some picks: 100 if each was the best, and 0 if they were no better than random."""
    return max(0, 100 * (1 - lost / stakes)) if stakes > ALIKE else None


class BestPlay:
    """For rules that lay throws out to pick from."""

    def __init__(self, board: Board, rules: Rules) -> None:
        self.values: Values = (PoolValues if rules.pool else ChoiceValues)(board, rules)

    @property
    def par(self) -> float:
        return self.values.par

    @property
    def nbytes(self) -> int:
        return self.values.nbytes

    def best(self, game: Game) -> Pick:
        """For a player alone."""
        return min(game.picks, key=self.values.after)

    def strongest(self, game: Game) -> Pick:
        """For a player with rivals."""
        return min(game.picks, key=lambda pick: self.values.against(game, pick))

    def judge(self, game: Game, roll: Roll) -> Verdict:
        values = {pick: self.values.after(pick) for pick in game.picks}
        best = min(values, key=values.__getitem__)
        least = values[best]
        lost = self.values.after(pick_of(game, roll)) - least
        luck = self.values.before(game) - 1 - least
        return Verdict(best, lost if lost > ALIKE else 0, luck, fmean(values.values()) - least)
