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
    """With `trial`, only the outcome is wanted, so `events` may leave out jumps to save time."""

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
    """A house rule overrides the hooks that it needs.

    `switch` names its boolean in `Rules`. `exact_odds` says whether, with this rule, a player's
    chances still depend on their own square alone.
    """

    switch: str
    exact_odds: bool

    def __init_subclass__(cls, *, switch: str, exact_odds: bool) -> None:
        cls.switch, cls.exact_odds = switch, exact_odds

    def tells_apart(self, dice: Dice, faces: Faces) -> Hashable:
        """What this rule needs to know about a throw, besides its total.

        Analysis adds one die at a time, and merges partial throws that have the same total and the
        same answer here. So two that agree must still agree whatever faces are added: return the
        count of ones, for example, and not whether there are two.
        """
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
        """The kinds of jump that `stops` must be asked about. It is not called for the others."""
        return () if type(self).stops is HouseRule.stops else JumpKind

    def landed(self, move: Move) -> None:
        """Called when the player has moved, and has not won."""

    def finished(self, move: Move) -> None:
        """Called at the end of every roll that does not win, whether or not the player moved."""
