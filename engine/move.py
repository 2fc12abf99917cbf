"""One move while it is worked out, and the points at which a house rule may step in."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from engine.board import Board, Jump
from engine.dice import Faces
from engine.events import Event, Hop, PlayerId
from engine.power_ups import PowerUp, PowerUpSquares
from engine.rules import Rules


@dataclass(slots=True)
class Move:
    board: Board
    rules: Rules
    faces: Faces
    square: int
    player: PlayerId = 0
    held: tuple[PowerUp, ...] = ()
    double: bool = False
    power_ups: PowerUpSquares = ()
    others: Mapping[PlayerId, int] = field(default_factory=dict)
    again: bool = False
    events: list[Event] = field(default_factory=list)

    def hop(self, kind: type[Hop], end: int) -> None:
        self.events.append(kind(self.player, self.square, end))
        self.square = end

    def spend(self, power_up: PowerUp) -> None:
        held = list(self.held)
        held.remove(power_up)
        self.held = tuple(held)


class HouseRule:
    """A house rule overrides the hooks that it needs."""

    def steps(self, move: Move, steps: int) -> int:
        """How far to walk; 0 stays put."""
        return steps

    def stops(self, move: Move, jump: Jump) -> bool:
        """Whether the chain ends before this jump."""
        return False

    def landed(self, move: Move) -> None:
        """The player has moved, and has not won."""

    def finished(self, move: Move) -> None:
        """The roll is played out, with or without moving, and has not won."""
