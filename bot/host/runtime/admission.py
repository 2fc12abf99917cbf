"""The checks that keep a member, or a crowd, from taking the bot away from everyone else."""

import math
from collections import Counter
from collections.abc import Callable, Hashable
from typing import NamedTuple

from cachetools import TLRUCache

from bot.host.actor import Actor
from bot.host.denial import Denied, Why

MOST_IN_HAND = 64
# From this many in hand, the places that are left go to servers that have only a few.
CROWDED = 48
FEW = 8
MOST_FOR_ONE_USER = 4
MOST_IDLE_A_SECOND = 5
# An interaction that the library failed to hand on would otherwise hold its place for ever.
_LONGEST_STAY = 120
COOLDOWN = 3
_LONGER_COOLDOWNS = {"replay": 30, "challenge": 10}
_FREE_FOR_MODERATORS = {"start", "pause", "resume", "endgame", "unseat"}


class _Asker(NamedTuple):
    user_id: int
    guild_id: int | None
    since: float


class Admission:
    """Counts the interactions that are being worked on. Once `closed`, it lets none in."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self.closed = False
        self._clock = clock
        self._in_hand = dict[int, _Asker]()
        # How often each user has asked in the current second, since their last move.
        self._idle = Counter[int]()
        self._second = 0

    @property
    def total(self) -> int:
        return len(self._in_hand)

    def enter(self, interaction_id: int, user_id: int, guild_id: int | None) -> bool:
        """Returns False if there is no room for this interaction."""
        if int(now := self._clock()) != self._second:
            self._second, self._idle = int(now), Counter()
            held = self._in_hand.items()
            self._in_hand = {key: each for key, each in held if now < each.since + _LONGEST_STAY}
        self._idle[user_id] += 1
        if self.closed or not self._has_room(user_id, guild_id):
            return False
        self._in_hand[interaction_id] = _Asker(user_id, guild_id, now)
        return True

    def leave(self, interaction_id: int) -> None:
        """May be called more than once."""
        self._in_hand.pop(interaction_id, None)

    def note_move(self, user_id: int) -> None:
        self._idle.pop(user_id, None)

    def _has_room(self, user_id: int, guild_id: int | None) -> bool:
        if (total := self.total) >= MOST_IN_HAND:
            return False
        askers = self._in_hand.values()
        if total >= CROWDED and sum(each.guild_id == guild_id for each in askers) >= FEW:
            return False
        theirs = sum(each.user_id == user_id for each in askers)
        # A user who keeps asking without making a move gives way to anyone else who is waiting.
        is_pestering = self._idle[user_id] > MOST_IDLE_A_SECOND and total > theirs
        return theirs < MOST_FOR_ONE_USER and not is_pestering


class Cooldowns:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._until = TLRUCache[Hashable, float, float](
            math.inf, lambda _k, until, _t: until, clock
        )

    def start(self, actor: Actor, command: str) -> Callable[[], object]:
        """Raises `Denied` during a cooldown. Returns a function that lifts the new one."""
        key, now = (actor.guild_id, actor.user_id, command), self._clock()
        if not (actor.moderator and command in _FREE_FOR_MODERATORS):
            if until := self._until.get(key):
                raise Denied(Why.COOLDOWN, seconds=math.ceil(until - now))
            self._until[key] = now + _LONGER_COOLDOWNS.get(command, COOLDOWN)
        return lambda: self._until.pop(key, None)
