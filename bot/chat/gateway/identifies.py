"""Makes shards take turns to identify, which is how a gateway session starts.

Discord resets the token of a bot that starts too many sessions in a day.
"""

import asyncio
import logging
import math
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

import discord

from bot.chat.sending.trouble import in_time
from bot.host.runtime.process_notes import IDENTIFY_GAP

log = logging.getLogger(__name__)

# Sessions that we leave unused, because other processes may be counting on the same allowance.
_RESERVE = 50
_DEADLINE = 30


class Identifies:
    def __init__(self, client: discord.AutoShardedClient) -> None:
        self._client = client
        self._one_at_a_time = asyncio.Lock()
        self._last = -math.inf
        self._limit: discord.SessionStartLimits | None = None

    async def advice(self) -> tuple[int, str]:
        """Ask Discord how many shards to run, and at which address.

        The answer also says how many sessions are left today. That is kept for the next `turn`.
        """
        count, address, limit = await in_time(self._client.http.get_bot_gateway(), _DEADLINE)
        self._limit = discord.SessionStartLimits(**limit)
        return count, address

    @asynccontextmanager
    async def turn(self) -> AsyncIterator[None]:
        async with self._one_at_a_time:
            await asyncio.sleep(max(0, self._last + IDENTIFY_GAP - time.monotonic()))
            await self._ration()
            try:
                yield
            finally:
                self._last = time.monotonic()

    async def _ration(self) -> None:
        """Once half of the day's sessions are used, wait long enough for the rest to last the day.

        The count comes from Discord, so it includes earlier runs and other processes.
        """
        if not self._limit:
            await self.advice()
        limit, self._limit = self._limit, None
        if limit and limit.remaining < limit.total / 2:
            wait = limit.reset_after / 1000 / max(1, limit.remaining - _RESERVE)
            log.warning(
                "Discord allows only %s more new sessions today; waiting %.0f s for the next",
                limit.remaining,
                wait,
            )
            await asyncio.sleep(wait)
