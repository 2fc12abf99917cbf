"""A server's settings."""

from dataclasses import dataclass, field
from typing import NamedTuple

from engine import Rules
from storage.model.calendar import Calendar


@dataclass(frozen=True, slots=True, kw_only=True)
class GameNight:
    """`weekday` is 0 for Monday, and `minutes` count from midnight, in the server's time zone."""

    weekday: int
    minutes: int
    channel_id: int
    parent_id: int | None = None
    ping_role: int | None = None
    name: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class ServerSettings:
    """`damaged` names the settings that could not be read, and so stand at their defaults.

    An empty `channels` allows every channel, unless `no_channels` is set. Disallowing the last
    allowed channel sets it. `made_role` is the champion's role that the bot created, in use or not.
    """

    moderator_role: int | None = None
    channels: tuple[int, ...] = ()
    blocked_channels: tuple[int, ...] = ()
    no_channels: bool = False
    log_channel: int | None = None
    news_channel: int | None = None
    champion_role: int | None = None
    made_role: int | None = None
    board: str = "classic"
    board_chosen: bool = False  # Tells a chosen `classic` from the one that every server starts on.
    rules: Rules = field(default_factory=Rules)
    timer: int = 60
    longest_timer: int = 300
    language: str = "en"
    calendar: Calendar = field(default_factory=Calendar)
    game_night: GameNight | None = None
    damaged: tuple[str, ...] = ()

    @property
    def allows_unlisted_channels(self) -> bool:
        return not self.channels and not self.no_channels


class Holder(NamedTuple):
    """A member whom the bot gave a champion's role."""

    user_id: int
    role_id: int


class Ban(NamedTuple):
    user_id: int
    name: str | None
    until: float | None
