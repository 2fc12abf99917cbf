"""The one table of which phase allows what."""

from enum import StrEnum

from engine.commands import Command, End, Join, Leave, Pause, Reason, Refusal, Resume, Roll, Start


class Phase(StrEnum):
    WAITING = "waiting"
    PLAYING = "playing"
    PAUSED = "paused"
    FINISHED = "finished"


_REFUSED: dict[Phase, dict[type[Command], Reason]] = {
    Phase.WAITING: dict.fromkeys((Roll, Pause, Resume), Reason.NOT_STARTED),
    Phase.PLAYING: {
        Join: Reason.ALREADY_STARTED,
        Start: Reason.ALREADY_STARTED,
        Resume: Reason.NOT_PAUSED,
    },
    Phase.PAUSED: {Join: Reason.ALREADY_STARTED, Roll: Reason.PAUSED, Pause: Reason.PAUSED},
    Phase.FINISHED: dict.fromkeys((Join, Leave, Start, Roll, Pause, Resume, End), Reason.FINISHED),
}


def require_allowed(phase: Phase, command: type[Command]) -> None:
    if reason := _REFUSED[phase].get(command):
        raise Refusal(reason)
