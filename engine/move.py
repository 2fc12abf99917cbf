"""One move while it is worked out, and the points at which a house rule may step in."""

from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field

from engine.board import Board, Jump, JumpKind
from engine.commands import Roll
from engine.dice import Dice, Faces
from engine.events import Event, Hop, PlayerId
from engine.power_ups import PowerUp, PowerUpSquares
from engine.rules import Rules


@dataclass(slots=True)
class Move:
    """A `trial` is played only for where it ends, so its events may leave out jumps."""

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
    trial: bool = False
    events: list[Event] = field(default_factory=list)

    def hop(self, kind: type[Hop], end: int) -> None:
        self.events.append(kind(self.player, self.square, end))
        self.square = end

    def spend(self, power_up: PowerUp) -> None:
        held = list(self.held)
        held.remove(power_up)
        self.held = tuple(held)


class HouseRule:
    """Overrides the hooks that it needs. Odds stay exact if only the mover's square matters."""

    switch: str
    exact_odds: bool
    throws = 1  # How many the player is shown, to keep one.

    def __init_subclass__(cls, *, switch: str, exact_odds: bool) -> None:
        cls.switch, cls.exact_odds = switch, exact_odds

    def tells_apart(self, dice: Dice, faces: Faces) -> Hashable:
        """What it sees besides the total. Throws are merged die by die, so part-throws that
        agree in both must still agree whatever faces follow."""
        return faces

    def extra_rolls(self, player: PlayerId, held: tuple[PowerUp, ...]) -> tuple[Roll, ...]:
        """What the player may choose instead of the plain roll."""
        return ()

    def steps(self, move: Move, steps: int) -> int:
        """How far to walk; 0 stays put."""
        return steps

    def stops(self, move: Move, jump: Jump) -> bool:
        """Whether the chain ends before this jump."""
        return False

    def may_stop(self, move: Move) -> Iterable[JumpKind]:
        """The kinds of jump that `stops` has to see. A trial skips past the others."""
        return () if type(self).stops is HouseRule.stops else JumpKind

    def landed(self, move: Move) -> None:
        """The player has moved, and has not won."""

    def finished(self, move: Move) -> None:
        """The roll is played out, with or without moving, and has not won."""
