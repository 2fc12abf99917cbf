"""SimCord's clock stands still unless it is moved. This one follows the computer's."""

import asyncio
import time
from collections.abc import Coroutine
from typing import Any

import discord
import simcord

# A replay on a busy computer takes longer than SimCord's usual 5 seconds.
_LONGEST_ACTION = 60
# A wait this short is part of an action, as when heavy work lets other work go first.
_MOMENT = 0.01


class RealTimeEnv(simcord.Env):
    def __init__(self, client: discord.Client, seconds_ago: float) -> None:
        """The clock starts `seconds_ago`, and stays behind until it is moved or catches up."""
        super().__init__(client, check_errors=False, settle_timeout=_LONGEST_ACTION)
        self.backend.advance_clock(self._behind() - seconds_ago)

    async def as_the_bot(self, work: Coroutine[Any, Any, object]) -> None:
        """Only the bot's own tasks see the simulated clock."""
        with self._bot_scope():
            task = asyncio.create_task(work)
        await self.settle()
        await task

    async def catch_up(self, seconds_ago: float = 0) -> None:
        """Runs the bot's timers that had come due by then."""
        await self.advance_time(max(0, self._behind() - seconds_ago))

    def _behind(self) -> float:
        return max(0, time.time() - self.now().timestamp())

    def _schedule_timer(self, record: Any, *call: Any, **named: Any) -> None:
        """Leaves timers to `catch_up`. SimCord would make a click wait for any that is near."""
        if (wait := record.when - self._virtual_time) < _MOMENT:
            # Left to wait while its clock is being moved, SimCord polls and takes a whole core.
            self.backend.advance_clock(max(0, wait))
            simcord.Env._schedule_timer(self, record, *call, **named)
