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

from bot.chat.gateway.failures import FORESEEN, describe, raise_if_refused
from bot.chat.sending.trouble import DEADLINE, in_time
from bot.host.runtime.bot_time import DAY
from bot.host.runtime.process_notes import IDENTIFY_GAP

log = logging.getLogger(__name__)

# Sessions that we leave unused, because other processes may be counting on the same allowance.
_RESERVE = 50
_DEADLINE = 30
_USUAL_ALLOWANCE = 1000


class Identifies:
    def __init__(self, client: discord.AutoShardedClient) -> None:
        self._client = client
        self._one_at_a_time = asyncio.Lock()
        self._last = -math.inf
        self._total = self._remaining = _USUAL_ALLOWANCE
        self._resets_at = -math.inf
        self._just_asked = False

    async def advice(self, deadline: float = _DEADLINE) -> tuple[int, str]:
        """Ask Discord how many shards to run, and at which address.

        The answer also says how many sessions are left today. That is kept for the next `turn`.
        """
        count, address, limit = await in_time(self._client.http.get_bot_gateway(), deadline)
        self._total, self._remaining = limit["total"], limit["remaining"]
        self._resets_at = time.monotonic() + limit["reset_after"] / 1000
        self._just_asked = True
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

        The count comes from Discord, so it includes earlier runs and other processes. If Discord
        does not give it, the bot connects all the same, and counts on from what it last heard.
        """
        try:
            if not self._just_asked:
                await self.advice(DEADLINE)
        except FORESEEN as error:
            raise_if_refused(error)
            log.warning("%s Connecting without its count of sessions.", describe(error))
            if time.monotonic() >= self._resets_at:
                self._remaining, self._resets_at = self._total, time.monotonic() + DAY
        self._just_asked = False
        if self._remaining < self._total / 2:
            wait = (self._resets_at - time.monotonic()) / max(1, self._remaining - _RESERVE)
            log.warning(
                "Discord allows only %s more new sessions today; waiting %.0f s for the next",
                self._remaining,
                wait,
            )
            await asyncio.sleep(wait)
        self._remaining -= 1
