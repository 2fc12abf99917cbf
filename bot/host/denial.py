"""The host's refusals, beside the engine's own. Like them, they change nothing."""

from enum import Enum, auto


class Why(Enum):
    NO_GAME = auto()
    GAME_HERE = auto()
    OLD_BUTTON = auto()
    DAMAGED = auto()
    NEWER_RELEASE = auto()
    BUSY = auto()
    COOLDOWN = auto()
    SERVERS_ONLY = auto()
    CHANNEL_NOT_ALLOWED = auto()
    CHANNEL_HIDDEN = auto()
    BANNED = auto()
    NOT_BANNED = auto()
    ALREADY_BANNED = auto()
    BOTS_DO_NOT_PLAY = auto()
    LOG_UNWRITABLE = auto()
    NO_CHANNEL_TO_TRY = auto()
    BARRED = auto()
    LOBBY_WORN_OUT = auto()
    NO_THREAD_HERE = auto()
    BOT_LACKS_FOR_THREAD = auto()
    MEMBER_LACKS_FOR_THREAD = auto()
    THREAD_REFUSED = auto()
    HOSTING_TOO_MANY = auto()
    TIMER_RANGE = auto()
    TIMER_TOO_LONG = auto()
    HOST_ONLY = auto()
    MODERATOR_ONLY = auto()
    SERVER_MODERATOR_ONLY = auto()
    MANAGER_ONLY = auto()
    MODERATORS_PAUSE = auto()
    NO_PAUSES_LEFT = auto()
    TARGET_NOT_SEATED = auto()
    ALREADY_ASKED = auto()
    NOT_YOUR_REMATCH = auto()
    NO_CHOICE = auto()
    NO_REVIEW = auto()
    NO_SUCH_BOARD = auto()
    BOARD_NAME = auto()
    BOARD_NAME_TAKEN = auto()
    TOO_MANY_BOARDS = auto()
    TOO_MANY_CHANNELS = auto()
    NO_SUCH_GAME = auto()
    NO_FINISHED_GAME = auto()
    TOOK_TOO_LONG = auto()
    NO_SUCH_SEASON = auto()
    STILL_SEATED = auto()


class Denied(Exception):
    """`values` fill the gaps in what is said."""

    def __init__(self, why: Why, **values: object) -> None:
        super().__init__(why)
        self.why = why
        self.values = values
