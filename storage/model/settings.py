"""A server's settings."""

from dataclasses import dataclass, field
from typing import NamedTuple

from engine import Rules


@dataclass(frozen=True, slots=True, kw_only=True)
class ServerSettings:
    """`damaged` names the settings that could not be read, and so stand at their defaults."""

    moderator_role: int | None = None
    channels: tuple[int, ...] = ()
    blocked_channels: tuple[int, ...] = ()
    log_channel: int | None = None
    news_channel: int | None = None
    champion_role: int | None = None
    board: str = "classic"
    rules: Rules = field(default_factory=Rules)
    timer: int = 60
    longest_timer: int = 300
    language: str = "en"
    damaged: tuple[str, ...] = ()


class Holder(NamedTuple):
    """A member whom the bot gave a champion's role."""

    user_id: int
    role_id: int


class Ban(NamedTuple):
    user_id: int
    name: str | None
    until: float | None
