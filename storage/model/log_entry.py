"""An entry for a server's log channel. The names of fields and acts are the stored format."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import NamedTuple

from storage.model.owed import Contents
from storage.model.settings import ServerSettings


class Act(StrEnum):
    BAN = auto()
    UNBAN = auto()
    RESET = auto()
    NEW_SEASON = auto()
    SETTINGS = auto()
    BOARD_ADDED = auto()
    BOARD_EDITED = auto()
    BOARD_REMOVED = auto()
    GAME_PAUSED = auto()
    GAME_RESUMED = auto()
    GAME_ENDED = auto()
    UNSEATED = auto()
    RACE_PAUSED = auto()
    RACE_RESUMED = auto()
    RACE_ENDED = auto()
    RUNNER_OUT = auto()
    GAME_VOIDED = auto()
    RACE_VOIDED = auto()
    TILES_OPENED = auto()
    TILES_STARTED = auto()
    TILES_EDITED = auto()
    TILES_EXPORTED = auto()
    PLACED_IN_TEAM = auto()
    TEAM_MOVED = auto()
    # The bot's own failures, which trying again would not mend.
    NOT_POSTED = auto()
    NIGHT_SKIPPED = auto()
    NIGHT_STOPPED = auto()
    NO_NIGHT_EVENT = auto()
    ROLE_NOT_PASSED_ON = auto()
    ROLE_NOT_GIVEN = auto()
    ROLE_NOT_TAKEN = auto()


@dataclass(frozen=True, slots=True, kw_only=True)
class Deed:
    """What was done, when and where. It names nobody."""

    acts: tuple[Act, ...]
    at: float
    channel_id: int = 0
    number: int = 0  # A game's, a race's or a season's.
    computer: int = 0  # Which of the game's computers was unseated, counted from 1.
    until: float | None = None
    board: str = ""
    team: str = ""
    square: int = 0
    settings: tuple[ServerSettings, ServerSettings] | None = None  # The old and the new.
    cause: str = ""  # Why the bot failed, in the server's language.


class LogEntry(NamedTuple):
    """`people` holds who acted, on whom and why, and how long that may be kept."""

    guild_id: int
    deed: Deed
    people: Contents
