"""What observers are told, after it has been saved."""

from dataclasses import dataclass
from functools import cached_property
from typing import TypeVar, cast

from bot.host.actor import Actor
from engine.events import Event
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
