"""What can be asked of a game, and why it may say no."""

from dataclasses import dataclass
from enum import StrEnum

from engine.events import EndCause, LeaveCause, PauseCause, PlayerId


@dataclass(frozen=True)
class Join:
    player: PlayerId


@dataclass(frozen=True)
class Leave:
    player: PlayerId
    cause: LeaveCause = LeaveCause.LEFT


@dataclass(frozen=True)
class Start:
    pass


@dataclass(frozen=True)
class Roll:
    """With `choice` or `pool`, `keep` is the index in `Game.throws` of the throw to play."""

    player: PlayerId
    double: bool = False
    keep: int | None = None


@dataclass(frozen=True)
class Pause:
    cause: PauseCause = PauseCause.HOST


@dataclass(frozen=True)
class Resume:
    pass


@dataclass(frozen=True)
class End:
    cause: EndCause = EndCause.STOPPED


Command = Join | Leave | Start | Roll | Pause | Resume | End


class Reason(StrEnum):
    NOT_STARTED = "not_started"
    ALREADY_STARTED = "already_started"
    PAUSED = "paused"
    NOT_PAUSED = "not_paused"
    FINISHED = "finished"
    ALREADY_SEATED = "already_seated"
    NOT_SEATED = "not_seated"
    LOBBY_FULL = "lobby_full"
    TOO_FEW_PLAYERS = "too_few_players"
    NOT_YOUR_TURN = "not_your_turn"
    NO_DOUBLE = "no_double"
    KEEP_ONE = "keep_one"
    NOT_ON_OFFER = "not_on_offer"


class Refusal(Exception):
    """The command is not allowed now, and changed nothing."""

    def __init__(self, reason: Reason) -> None:
        super().__init__(reason)
        self.reason = reason
