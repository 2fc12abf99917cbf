"""Keeps the requests that the bot makes unasked under Discord's global rate limit."""

import asyncio
import math
from collections import deque
from collections.abc import Callable

# Under Discord's 50 for the whole bot: going past that too often gets the address banned.
REQUESTS_A_SECOND = 40
_NO_TIME = 0.001


class Pace:
    """Books requests so that no second holds more than `most`."""

    def __init__(self, clock: Callable[[], float], most: int) -> None:
        self._clock = clock
        self._booked = deque[float](maxlen=max(1, most))
        self._sent = deque[float](maxlen=max(1, most))

    @property
    def crowded(self) -> bool:
        return bool(self._booked) and self._booked[-1] > self._clock()

    async def caught_up(self) -> None:
        """Waits until the requests that are booked now have had their turns."""
        if self.crowded:
            await asyncio.sleep(self._booked[-1] - self._clock())

    async def turn(self, patience: float = math.inf) -> bool:
        """Waits for a free place. Returns False at once if that would outlast `patience`."""
        now = self._clock()
        wait = _wait(self._booked, now)
        if wait > patience:
            return False
        self._booked.append(now + wait)
        if wait:
            await asyncio.sleep(wait)
        # A busy event loop can wake many sleepers late and together. So the requests that were
        # really sent are counted too.
        while (wait := _wait(self._sent, self._clock())) > _NO_TIME:  # noqa: ASYNC110
            await asyncio.sleep(wait)
        self._sent.append(self._clock())
        return True


def _wait(last: deque[float], now: float) -> float:
    return max(0, last[0] + 1 - now) if len(last) == last.maxlen else 0
