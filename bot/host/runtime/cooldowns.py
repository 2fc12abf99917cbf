"""How soon a member may use the same command again."""

import math
from collections.abc import Callable, Hashable

from cachetools import TLRUCache

from bot.host.actor import Actor
from bot.host.denial import Denied, Why

COOLDOWN = 3
_LONGER_COOLDOWNS = {"replay": 30, "challenge": 10}
_FREE_FOR_MODERATORS = {"start", "pause", "resume", "endgame", "unseat"}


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
