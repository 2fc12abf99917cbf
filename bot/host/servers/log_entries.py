"""What moderators and managers did, for the log channel.

Pausing, ending or unseating in a game is not listed here: the log reads those from each `Change`.
"""

from enum import Enum, auto
from typing import NamedTuple

from bot.host.actor import Actor
from storage.model.settings import ServerSettings


class Act(Enum):
    BAN = auto()
    UNBAN = auto()
    RESET = auto()
    NEW_SEASON = auto()
    SETTINGS = auto()
    BOARD_ADDED = auto()
    BOARD_EDITED = auto()
    BOARD_REMOVED = auto()
    RACE_PAUSED = auto()
    RACE_RESUMED = auto()
    RACE_ENDED = auto()
    RUNNER_OUT = auto()
    GAME_VOIDED = auto()
    RACE_VOIDED = auto()


class LogEntry(NamedTuple):
    """`settings` are the old and the new."""

    actor: Actor
    act: Act
    user_id: int = 0
    season: int = 0
    number: int = 0
    until: float | None = None
    board: str = ""
    settings: tuple[ServerSettings, ServerSettings] | None = None
