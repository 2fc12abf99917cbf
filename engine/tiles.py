"""A tile race's track, how a team moves on it, and the gate between one roll and the next."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum, auto

from engine.board import Board
from engine.events import DiceRolled, Event, Hop, PlayerMoved
from engine.move import Move
from engine.movement import play_out
from engine.rules import Finish, Rules

RULES = Rules(finish=Finish.ANY)
MAX_TASK = 300


@dataclass(frozen=True)
class Track:
    """A board with tasks on its squares. A roll ends on the first of `stops` that it would pass.

    A stop has a task. A square that starts a jump has none.
    """

    board: Board
    tasks: Mapping[int, str] = field(default_factory=dict)
    stops: tuple[int, ...] = ()

    def roll(self, square: int, face: int, team: int = 0) -> tuple[Event, ...]:
        """What happens when a team on this square throws this face."""
        steps = min([face, *(stop - square for stop in self.stops if stop > square)])
        return DiceRolled(team, (face,)), *self._walk(square, steps, team)

    def put(self, square: int, to: int, team: int = 0) -> tuple[Event, ...]:
        """What happens when a moderator moves a team. Jumps are followed as after a roll."""
        return PlayerMoved(team, square, to), *self._walk(to - 1, 1, team)[1:]

    def _walk(self, square: int, steps: int, team: int) -> list[Event]:
        return play_out(Move(self.board, RULES, (steps,), square, team)).events


def end_of(happened: tuple[Event, ...]) -> int:
    """The square on which a roll or a moderator's move ends."""
    return next(event.end for event in reversed(happened) if isinstance(event, Hop))


class Gate(StrEnum):
    """Where a team stands between two rolls. The values are stored."""

    READY = auto()
    WORKING = auto()
    WAITING = auto()
    FINISHED = auto()


class Step(StrEnum):
    """What can happen to a team. The values are stored."""

    ROLL = auto()
    REROLL = auto()
    SUBMIT = auto()
    APPROVE = auto()
    REJECT = auto()
    MOVE = auto()


ALLOWED: dict[Gate, set[Step]] = {
    Gate.READY: {Step.MOVE, Step.ROLL},
    Gate.WORKING: {Step.MOVE, Step.SUBMIT, Step.REROLL},
    Gate.WAITING: {Step.MOVE, Step.SUBMIT, Step.APPROVE, Step.REJECT},
    Gate.FINISHED: {Step.MOVE},
}


def gate_after(step: Step, track: Track, square: int) -> Gate:
    """`square` is where the team stands after that step."""
    if step is Step.SUBMIT:
        return Gate.WAITING
    if step is not Step.APPROVE and square in track.tasks:
        return Gate.WORKING
    return Gate.FINISHED if square == track.board.size else Gate.READY
