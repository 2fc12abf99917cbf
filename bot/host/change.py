"""What observers are told, after it has been saved."""

from dataclasses import dataclass
from typing import TypeVar

from bot.host.actor import Actor
from engine.events import Event
from storage.model.match import Match

E = TypeVar("E", bound=Event)


@dataclass(frozen=True, slots=True)
class Change:
    """`actor` is None where the bot itself acted. A new lobby `follows` its channel's last game."""

    before: Match
    match: Match
    events: tuple[Event, ...] = ()
    actor: Actor | None = None
    follows: Match | None = None

    def find(self, kind: type[E]) -> E | None:
        return next((event for event in reversed(self.events) if isinstance(event, kind)), None)

    @property
    def visible(self) -> bool:
        return self.match.edition != self.before.edition

    @property
    def pinged(self) -> bool:
        return self.match.clock.pinged_step not in (None, self.before.clock.pinged_step)
