"""What a channel should show for a match, and the next step toward it. No I/O and no clock."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from bot.host.games import time_limits
from bot.host.games.change import Change
from engine import Phase, events
from engine.events import EndCause
from storage import scoring
from storage.model.match import Match, Messages

EDITABLE_FOR = 3600
UNKNOWN = 0  # Lower than every edition, so it forces a redraw.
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


def subject(step: Step) -> str:
    """What the step is for: the board, the ping or old messages. Each is given up separately."""
    return "old" if isinstance(step, Clear) else "ping" if getattr(step, "ping", 0) else "board"


@dataclass
class ChannelState:
    """What is known of a match's messages, and what still has to be done to them."""

    messages: Messages
    needs_new_message: bool = False
    ping: Post | None = None
    # A post that Discord did not answer. It may have gone through, and repeating it with the same
    # nonce is how we learn its message's id.
    unanswered_post: Post | None = None
    old: set[int] = field(default_factory=set)
    replied_to: set[int] = field(default_factory=set)
    edited_blindly: set[int] = field(default_factory=set)
    edit_only: bool = False
    given_up: set[str] = field(default_factory=set)
    can_clear: bool = False

    def hear(self, change: Change) -> None:
        match = change.match
        self.needs_new_message |= any(map(change.find, _ANNOUNCED))
        due = match.game.phase is Phase.PLAYING and match.clock.pinged_step == match.game.step
        calls_host = _calls_host(change)
        # A host's ping stands until the next one, or until the lobby starts or closes.
        stands = due or (match.game.phase is Phase.WAITING and match.kind.has_host)
        if change.pinged or calls_host or not stands:
            self.ping = Post(f"ping{match.version}", ping=True) if due or calls_host else None
            self.old |= {self.messages.ping_id} if self.messages.ping_id else set()
            self.messages = replace(self.messages, ping_id=None)

    def board_is_at(self, message_id: int, edition: int, lobby: bool = False) -> None:
        """Record that a message shows the board.

        Of two boards, the newer message is the live one and the other is to be removed. Every
        process reaches the same answer by that rule, before and after a restart.
        """
        live_id = self.messages.live_id or message_id
        self.old.add(min(live_id, message_id))
        if message_id >= live_id:
            self.needs_new_message &= message_id == self.messages.live_id
            lobby_id = message_id if lobby else self.messages.lobby_id
            self.messages = Messages(message_id, lobby_id, self.messages.ping_id, edition)

    def ping_is_at(self, message_id: int, ping: Post) -> None:
        if ping == self.ping:
            self.ping, self.messages = None, replace(self.messages, ping_id=message_id)
        else:
            self.old.add(message_id)

    def may_yet_land(self, message_id: int) -> None:
        """Record an edit that Discord did not answer.

        It could still arrive and overwrite a later edit, so the live board moves to a new message.
        """
        self.needs_new_message |= message_id == self.messages.live_id
        self.edited_blindly.add(message_id)

    def keeps(self, match: Match, message_id: int) -> bool:
        """A started game's lobby stays in the channel as it was, for the hash in its footer."""
        return match.started and message_id == self.messages.lobby_id

    def shows(self, edition: int) -> None:
        self.messages = replace(self.messages, shown=edition)


def _calls_host(change: Change) -> bool:
    """Whether a slow lobby has a newcomer. Leaving and joining again pings nobody."""
    had, has = len(change.before.seats.users), len(change.match.seats.users)
    return 0 < had < has and time_limits.is_slow(change.match)


def next_step(match: Match, state: ChannelState, age: Callable[[int], float]) -> Step | None:
    """Update the board, then the ping, then remove old messages. None if nothing is left to do."""
    steps: list[Step | None] = []
    if match.clock.can_post:
        steps += [state.unanswered_post, _board_step(match, state, age), state.ping]
    if match.clock.can_post or state.can_clear:
        steps += map(Clear, sorted(state.old - {state.messages.live_id, state.messages.ping_id}))
    return next((step for step in steps if step and subject(step) not in state.given_up), None)


def _board_step(match: Match, state: ChannelState, age: Callable[[int], float]) -> Step | None:
    live_id, behind = state.messages.live_id, state.messages.shown < match.edition
    edit = Edit(live_id) if behind and live_id and not state.keeps(match, live_id) else None
    # A game that nobody came back to does not call for attention.
    if state.edit_only or (
        match.game.end_cause is EndCause.IDLE and scoring.champion(match) is None
    ):
        return edit
    if edit and not state.needs_new_message and age(edit.message_id) < EDITABLE_FOR:
        return edit
    return Post(f"{match.edition}:{live_id}") if behind or state.needs_new_message else None
