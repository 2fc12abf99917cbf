"""A match's timing. One of three clocks runs at a time: the lobby's, the turn's or the pause's."""

from dataclasses import dataclass
from typing import NamedTuple


class LobbyClock(NamedTuple):
    active_at: float
    age_then: float = 0

    def used_at(self, now: float) -> "LobbyClock":
        return LobbyClock(now, self.age_then + max(0, now - self.active_at))


class TurnClock(NamedTuple):
    began_at: float


class PauseClock(NamedTuple):
    paused_at: float
    turn_used: float = 0


@dataclass(frozen=True, slots=True)
class Clock:
    """`timer` is the seconds allowed for a turn, or 0 for no limit.

    It applies only while `can_post` says that the bot can post in the channel.
    """

    running: LobbyClock | TurnClock | PauseClock
    timer: int
    due_at: float | None = None
    ended_at: float | None = None
    pinged_step: int | None = None
    host_pauses: int = 0
    can_post: bool = True


class Deadline(NamedTuple):
    """Enough of a live match to move its clock, read without decoding its snapshot."""

    id: int
    guild_id: int
    channel_id: int
    version: int
    phase: str
    counted_from: float
    due_at: float
    saved_at: float
