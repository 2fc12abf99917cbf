"""What a member could do next in a channel, so that a refusal advises only that."""

from collections.abc import Callable
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from bot.host.actor import Actor
from bot.host.denial import Denied
from bot.host.games import actions, time_limits
from bot.host.games.draft import Draft
from engine import Phase, Refusal, SeededRoller
from storage.model.match import Match
from storage.model.race import Race


class Can(Enum):
    OPEN_HERE = auto()
    OPEN_ELSEWHERE = auto()
    RUN = auto()
    WATCH = auto()
    JOIN = auto()
    ADD_COMPUTER = auto()
    START = auto()
    START_OWN_LOBBY = auto()
    RESUME = auto()


class NextSteps(NamedTuple):
    match: Match | None = None
    can: frozenset[Can] = frozenset()


_ACTIONS: dict[Can, Callable[[Draft, Actor], None]] = {
    Can.JOIN: actions.join,
    Can.ADD_COMPUTER: actions.add_computer,
    Can.START: actions.start,
    Can.RESUME: actions.resume,
}


def next_steps(
    actor: Actor, match: Match | None, race: Race | None, now: float, banned: bool, allowed: bool
) -> NextSteps:
    """What the actor could do now.

    Each action is tried on a throwaway draft, so that its rules need not be repeated here.
    """
    live = match if match and match.live else None
    can = set() if banned else {Can.OPEN_ELSEWHERE}
    if race and not banned and race.paused_at is None:
        can.add(Can.RUN)
    allowed = allowed and not (race and race.holds)
    if allowed and not banned and (not live or time_limits.is_replaceable(live, now)):
        can.add(Can.OPEN_HERE)
    if live:
        can.add(Can.WATCH)
    for ability, action in _ACTIONS.items():
        if live and live.game.phase is not Phase.PLAYING and not (banned and ability is Can.JOIN):
            with suppress(Denied, Refusal):
                action(Draft(live, now, SeededRoller("")), actor)
                can.add(ability)
    is_host = live and live.seats.seat_of(actor.user_id) == live.seats.host
    if live and is_host and not live.started and Can.START in can:
        can.add(Can.START_OWN_LOBBY)
    return NextSteps(live, frozenset(can))
