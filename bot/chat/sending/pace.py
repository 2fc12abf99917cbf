"""Keeps the requests that the bot makes unasked under Discord's global rate limit."""

import asyncio
import math
from collections import deque
from collections.abc import Callable

# Under Discord's 50 for the whole bot: going past that too often gets the address banned.
REQUESTS_A_SECOND = 40
_NO_TIME = 0.001
# News is sent only until a second is this full, so that games find the rest of it free.
_ROOM_FOR_NEWS = 3 / 4
# Seconds. After that the news takes an ordinary turn, so that busy games cannot stop it for good.
_NEWS_PATIENCE = 2


class Pace:
    """Books requests so that no second holds more than `most`."""

    def __init__(self, clock: Callable[[], float], most: int) -> None:
        self._clock = clock
        self._most = max(1, most)
        self._booked = deque[float](maxlen=self._most)
        self._sent = deque[float](maxlen=self._most)

    @property
    def crowded(self) -> bool:
        return bool(self._booked) and self._booked[-1] > self._clock()

    async def caught_up(self) -> None:
        """Waits until the requests that are booked now have had their turns."""
        if self.crowded:
            await asyncio.sleep(self._booked[-1] - self._clock())

    async def until_spare(self) -> None:
        """Lets games go first. It books nothing, so take a `turn` straight afterwards."""
        most = math.ceil(self._most * _ROOM_FOR_NEWS)
        latest = self._clock() + _NEWS_PATIENCE
        while True:
            now = self._clock()
            wait = min(_wait(self._booked, most, now), latest - now)
            if wait <= 0:
                return
            await asyncio.sleep(max(wait, _NO_TIME))

    async def turn(self, patience: float = math.inf) -> bool:
        """Waits for a free place. Returns False at once if that would outlast `patience`."""
        now = self._clock()
        wait = _wait(self._booked, self._most, now)
        if wait > patience:
            return False
        self._booked.append(now + wait)
        if wait:
            await asyncio.sleep(wait)
        # A busy event loop can wake many sleepers late and together. So the requests that were
        # really sent are counted too.
        while (wait := _wait(self._sent, self._most, self._clock())) > _NO_TIME:  # noqa: ASYNC110
            await asyncio.sleep(wait)
        self._sent.append(self._clock())
        return True


def _wait(times: deque[float], most: int, now: float) -> float:
    """The seconds until the last second holds fewer than `most` of these times."""
    return max(0, times[-most] + 1 - now) if len(times) >= most else 0
