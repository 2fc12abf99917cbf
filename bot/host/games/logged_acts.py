"""Which changes to a game go in the server's log channel."""

from contextlib import AbstractContextManager, nullcontext

from bot.host.games.change import Change
from bot.host.servers.log_entries import Act, Log
from engine import events
from engine.events import EndCause
from storage.model.log_entry import LogEntry


def log_entry(log: Log, change: Change) -> AbstractContextManager[LogEntry | None]:
    """As `Log.entry`, but it gives None for a change that is not logged, such as a roll."""
    if not change.actor or not (acts := _acts(change)):
        return nullcontext()
    seats, seat = change.match.seats, change.unseated
    target, computer = None, 0
    if seat is not None and seats[seat].computer:
        computer = sum(each.computer for each in seats.all[: seat + 1])
    elif seat is not None:
        target = seats.users.get(seat)
    number = change.match.number
    return log.entry(change.actor, *acts, target=target, computer=computer, number=number)


def _acts(change: Change) -> list[Act]:
    acts = [] if change.unseated is None else [Act.UNSEATED]
    ended = change.find(events.GameEnded)
    if change.find(events.GamePaused):
        acts.append(Act.GAME_PAUSED)
    elif change.find(events.GameResumed):
        acts.append(Act.GAME_RESUMED)
    elif ended and ended.cause in (EndCause.STOPPED, EndCause.AGREED):
        acts.append(Act.GAME_ENDED)
    return acts
