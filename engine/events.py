"""What happened. Every change of square is a `Hop`, so events account for every position."""

from dataclasses import dataclass
from enum import StrEnum

from engine.power_ups import PowerUp

PlayerId = int | str


class LeaveCause(StrEnum):
    LEFT = "left"
    UNSEATED = "unseated"
    TIMED_OUT = "timed_out"


class PauseCause(StrEnum):
    HOST = "host"
    MODERATOR = "moderator"
    SLEEP = "sleep"


class EndCause(StrEnum):
    STOPPED = "stopped"
    AGREED = "agreed"
    DESERTED = "deserted"
    IDLE = "idle"
    TOO_LONG = "too_long"


@dataclass(frozen=True)
class Event:
    pass


@dataclass(frozen=True)
class PlayerEvent(Event):
    player: PlayerId


@dataclass(frozen=True)
class PlayerJoined(PlayerEvent):
    token: int


@dataclass(frozen=True)
class PlayerLeft(PlayerEvent):
    cause: LeaveCause


@dataclass(frozen=True)
class GameStarted(Event):
    order: tuple[PlayerId, ...]


@dataclass(frozen=True)
class TurnStarted(PlayerEvent):
    pass


@dataclass(frozen=True)
class DiceRolled(PlayerEvent):
    faces: tuple[int, ...]


@dataclass(frozen=True)
class ThrowDiscarded(PlayerEvent):
    """With `choice`, this follows `DiceRolled`, which has the throw that was kept."""

    faces: tuple[int, ...]


@dataclass(frozen=True)
class ThrowsLeft(PlayerEvent):
    """With `pool`, this follows `DiceRolled`. It has the throws that stay for the next roll."""

    throws: tuple[tuple[int, ...], ...]


@dataclass(frozen=True)
class Hop(PlayerEvent):
    start: int
    end: int


class PlayerMoved(Hop):
    """The walk that the dice gave. It stops on the last square, even if a bounce follows."""


class Bounced(Hop):
    """The walk back from the last square."""


class SnakeHit(Hop):
    pass


class LadderClimbed(Hop):
    pass


class CrocodileMet(Hop):
    pass


class TrampolineSprung(Hop):
    pass


class PlayerBumped(Hop):
    """`player` is the one who was sent back."""


class Overshot(PlayerEvent):
    """The roll was too high for an exact finish."""


class StartMissed(PlayerEvent):
    """No die showed the top face that `six_to_start` asks for."""


class BonusEarned(PlayerEvent):
    pass


@dataclass(frozen=True)
class PowerUpCollected(PlayerEvent):
    power_up: PowerUp


class ShieldSpent(PlayerEvent):
    pass


class DoubleSpent(PlayerEvent):
    pass


class DoubleKept(PlayerEvent):
    """The doubled total would have passed the end."""


@dataclass(frozen=True)
class GamePaused(Event):
    cause: PauseCause


class GameResumed(Event):
    pass


@dataclass(frozen=True)
class GameWon(PlayerEvent):
    """`turns` counts the winner's own turns; bonus rolls belong to the turn that earned them."""

    turns: int
    forfeit: bool


@dataclass(frozen=True)
class GameEnded(Event):
    """The game is over with no result."""

    cause: EndCause
