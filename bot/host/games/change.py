"""What observers are told, after it has been saved."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar, cast

from bot.host.actor import Actor
from bot.host.servers.log_entries import Act, Log
from engine import events
from engine.events import EndCause, Event
from storage.model.log_entry import LogEntry
from storage.model.match import Match

E = TypeVar("E", bound=Event)


@dataclass(frozen=True)
class Change:
    """`actor` is None if the bot itself acted.

    For a new lobby, `follows` is the channel's last game.
    """

    before: Match
    match: Match
    events: tuple[Event, ...] = ()
    actor: Actor | None = None
    follows: Match | None = None
    # The seat that was taken out. The events may not say: taking out the last human ends the game
    # without a `PlayerLeft`.
    unseated: int | None = None

    def find(self, kind: type[E]) -> E | None:
        """The last event of exactly this kind."""
        return cast(E | None, self._last_of_each_kind.get(kind))

    @cached_property
    def _last_of_each_kind(self) -> dict[type[Event], Event]:
        return dict(zip(map(type, self.events), self.events, strict=True))

    @property
    def visible(self) -> bool:
        return self.match.edition != self.before.edition

    @property
    def pinged(self) -> bool:
        return self.match.clock.pinged_step not in (None, self.before.clock.pinged_step)


def log_entry(log: Log, change: Change) -> LogEntry | None:
    """For the server's log channel. None for a change that is not logged, such as a roll."""
    if not change.actor or not (acts := _acts(change)):
        return None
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
