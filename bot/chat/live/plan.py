"""What a channel should show for a match, and the next step toward it. No I/O and no clock."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.host.change import Change
from engine import Phase, events
from engine.events import EndCause
from storage.model.match import Match, Messages

EDITABLE_FOR = 3600
UNKNOWN = 0  # An edition that no board is content with.
_ANNOUNCED = (
    events.GameStarted,
    events.GamePaused,
    events.GameResumed,
    events.GameWon,
    events.GameEnded,
)


class Edit(NamedTuple):
    message_id: int


class Post(NamedTuple):
    occasion: str
    ping: bool = False


class Clear(NamedTuple):
    message_id: int


Step = Edit | Post | Clear


@dataclass
class View:
    """What is known of a match's messages, and what is still owed to the channel."""

    messages: Messages
    move: bool = False  # The board must go to a new message.
    ping: Post | None = None
    unanswered: Post | None = None  # It may have landed, and only repeating it tells where.
    old: set[int] = field(default_factory=set)
    edited_blindly: set[int] = field(default_factory=set)
    edit_only: bool = False
    blocked: bool = False
    can_clear: bool = False

    def hear(self, change: Change) -> None:
        match = change.match
        self.move |= any(isinstance(event, _ANNOUNCED) for event in change.events)
        due = match.game.phase is Phase.PLAYING and match.clock.pinged_step == match.game.step
        if change.pinged or not due:
            self.ping = Post(f"ping{match.version}", ping=True) if due else None
            self.old |= {self.messages.ping_id} if self.messages.ping_id else set()
            self.messages = replace(self.messages, ping_id=None)

    def board_is_at(self, message_id: int, edition: int, lobby: bool = False) -> None:
        """The newest message is the live one, so every process and every run agrees on it."""
        live_id = self.messages.live_id or message_id
        self.old.add(min(live_id, message_id))
        if message_id >= live_id:
            self.move &= message_id == self.messages.live_id
            lobby_id = message_id if lobby else self.messages.lobby_id
            self.messages = Messages(message_id, lobby_id, self.messages.ping_id, edition)

    def ping_is_at(self, message_id: int, ping: Post) -> None:
        if ping == self.ping:
            self.ping, self.messages = None, replace(self.messages, ping_id=message_id)
        else:
            self.old.add(message_id)

    def may_yet_land(self, message_id: int) -> None:
        """An edit that got no answer could land at any time, but not on a new message."""
        self.move |= message_id == self.messages.live_id
        self.edited_blindly.add(message_id)

    def shows(self, edition: int) -> None:
        self.messages = replace(self.messages, shown=edition)


def next_step(match: Match, view: View, age: Callable[[int], float]) -> Step | None:
    """The board first, then the ping, then what is left over. None once the channel is true."""
    messages, live_id = view.messages, view.messages.live_id
    if match.clock.can_post and not view.blocked:
        if view.unanswered:
            return view.unanswered
        behind = messages.shown < match.edition
        own = live_id is not None and not (match.started and live_id == messages.lobby_id)
        # A game that nobody came back to does not call for attention.
        if view.edit_only or match.game.end_cause is EndCause.IDLE:
            if behind and live_id and own:
                return Edit(live_id)
        elif behind and live_id and own and not view.move and age(live_id) < EDITABLE_FOR:
            return Edit(live_id)
        elif behind or view.move:
            return Post(f"{match.edition}:{live_id}")
        if view.ping:
            return view.ping
    old = view.old - {live_id, messages.ping_id}
    return Clear(min(old)) if old and (match.clock.can_post or view.can_clear) else None
