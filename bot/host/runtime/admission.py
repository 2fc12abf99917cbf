"""Keeps one member, or a crowd, from taking the bot away from everyone else."""

import asyncio
import math
from collections import Counter, deque
from collections.abc import Callable, Hashable

from cachetools import TLRUCache

from bot.host.actor import Actor
from bot.host.denial import Denied, Why

MOST_IN_HAND = 64
MOST_FOR_ONE_SERVER = 48
MOST_FOR_ONE_USER = 4
MOST_IDLE_A_SECOND = 5
# Under Discord's 50 for the whole bot: going past it too often gets the address banned.
REQUESTS_A_SECOND = 40
_NO_TIME = 0.001
COOLDOWN = 3
_LONGER_COOLDOWNS = {"replay": 30}
_FREE_FOR_MODERATORS = {"start", "pause", "resume", "endgame", "unseat"}


class Admission:
    """Counts the requests that are being worked on, and turns away those past the limit.

    A user who keeps asking without moving a game on gives way to whoever else is waiting.
    """

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._second = 0
        self._idle = Counter[int]()
        self._in_hand = Counter[int]()
        self._by_server = Counter[int | None]()
        self.total = 0

    def enter(self, user_id: int, guild_id: int | None = None) -> Callable[[], None]:
        """Returns the way out, which may be called more than once."""
        if (second := int(self._clock())) != self._second:
            self._second, self._idle = second, Counter()
        self._idle[user_id] += 1
        theirs = self._in_hand[user_id]
        pestering = self._idle[user_id] > MOST_IDLE_A_SECOND and self.total > theirs
        if pestering or self.total >= MOST_IN_HAND or theirs >= MOST_FOR_ONE_USER:
            raise Denied(Why.BUSY)
        if guild_id and self._by_server[guild_id] >= MOST_FOR_ONE_SERVER:
            raise Denied(Why.BUSY)
        self._by_server[guild_id] += 1
        self._in_hand[user_id] += 1
        self.total += 1
        inside = True

        def leave() -> None:
            nonlocal inside
            if inside:
                inside = False
                self.total -= 1
                self._in_hand -= Counter([user_id])
                self._by_server -= Counter([guild_id])

        return leave

    def note_move(self, user_id: int) -> None:
        self._idle.pop(user_id, None)


class Pace:
    """Books requests so that no second holds more than `most`."""

    def __init__(self, clock: Callable[[], float], most: int) -> None:
        self._clock = clock
        self._booked = deque[float](maxlen=max(1, most))
        self._sent = deque[float](maxlen=max(1, most))

    @property
    def crowded(self) -> bool:
        return bool(self._booked) and self._booked[-1] > self._clock()

    async def turn(self, patience: float = math.inf) -> bool:
        """False, at once, if the wait would be longer than `patience`."""
        now = self._clock()
        wait = _wait(self._booked, now)
        if wait > patience:
            return False
        self._booked.append(now + wait)
        if wait:
            await asyncio.sleep(wait)
        # A busy loop wakes its sleepers late and all at once, with the next ones close behind.
        while (wait := _wait(self._sent, self._clock())) > _NO_TIME:  # noqa: ASYNC110
            await asyncio.sleep(wait)
        self._sent.append(self._clock())
        return True


def _wait(last: deque[float], now: float) -> float:
    return max(0, last[0] + 1 - now) if len(last) == last.maxlen else 0


class Cooldowns:
    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._until = TLRUCache[Hashable, float, float](
            math.inf, lambda _k, until, _t: until, clock
        )

    def start(self, actor: Actor, command: str) -> Callable[[], object]:
        """Returns the way to lift it again."""
        key, now = (actor.guild_id, actor.user_id, command), self._clock()
        if not (actor.moderator and command in _FREE_FOR_MODERATORS):
            if until := self._until.get(key):
                raise Denied(Why.COOLDOWN, seconds=math.ceil(until - now))
            self._until[key] = now + _LONGER_COOLDOWNS.get(command, COOLDOWN)
        return lambda: self._until.pop(key, None)
