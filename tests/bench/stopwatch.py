"""Times interactions, one at a time, against the real process."""

import asyncio
import re
import statistics
import time
from collections import defaultdict
from contextlib import suppress

import discord
import psutil

from tests.wire import payloads
from tests.wire.loopback import Loopback
from tests.wire.rest import SILENT_DEFER, Interaction

_THREADS = discord.Permissions(create_public_threads=True, send_messages_in_threads=True).value


class Discord(Loopback):
    """With threads, and with no rate limits, as those would be all that was measured."""

    def __init__(self):
        super().__init__(validate=False)
        self.limits.take = lambda method, path: ({}, False)
        self.vary, self.rest.on_shown = self._allow_threads, self._count_as_answer
        self._asked = None

    async def send(self, channel_id, user, what, moderator, clicked=None):
        self._asked = Interaction(channel_id, clicked)
        return await self._interact(self._asked, user, moderator, what)

    def _count_as_answer(self, message):
        """A declined challenge is answered by a post with no board in it."""
        if self._asked and self._asked.callback == SILENT_DEFER and not self._asked.said:
            self._asked.hear(message)

    def _allow_threads(self, payload):
        for holder, key in ((payload, "app_permissions"), (payload["member"], "permissions")):
            holder[key] = str(int(holder[key]) | _THREADS)
        return payload

    def _take_effect(self, method, path, body, uploads):
        if not (found := re.fullmatch(r"/channels/(\d+)/threads", path)):
            return super()._take_effect(method, path, body, uploads)
        thread = payloads.channel(self.guild_of[int(found[1])], payloads.snowflake())
        state = {"archived": False, "auto_archive_duration": 60, "archive_timestamp": "2026-01-01"}
        counts = {"message_count": 0, "member_count": 0, "owner_id": "1"}
        return 200, thread | counts | {"type": 11, "parent_id": found[1], "thread_metadata": state}


class Timings(defaultdict):
    """The seconds of waiting and of CPU that each row took, each time."""

    def __init__(self):
        super().__init__(list)

    def cells(self, row):
        waits, cpus = zip(*self[row], strict=True)
        figures = statistics.median(waits), max(waits), statistics.mean(cpus)
        return [f"{seconds * 1000:,.0f}" for seconds in figures]


def cpu_with_workers(bot):
    """By Linux's clock for each process, as psutil counts only in steps of 10 ms."""
    used = {}
    for process in (bot.system, *bot.system.children(recursive=True)):
        with suppress(OSError, psutil.Error):
            used[process.pid] = time.clock_gettime(~process.pid << 3 | 2)
    return used


class Stopwatch:
    """The wait ends with the answer. The CPU counts what follows too, until the bot is idle."""

    def __init__(self, bot, timings):
        self._bot, self._timings, self._asked = bot, timings, 0

    async def __call__(self, row, sending):
        before, began = cpu_with_workers(self._bot), time.perf_counter()
        asked = await sending
        if suggests := asked.payload["type"] == discord.InteractionType.autocomplete.value:
            await self._suggestions(asked)
        else:
            assert await asked.answer(20) or asked.form, (row, self._bot.log)
        wait = time.perf_counter() - began if asked.said else asked.latency
        used = await self._once_idle()
        cpu = sum(seconds - before.get(pid, 0) for pid, seconds in used.items())
        self._timings[row].append((wait, cpu))
        assert suggests or await self._carried_out(), (row, asked.said)
        return asked

    async def _carried_out(self):
        """By the bot's own count, so that a quick refusal is never taken for a quick answer."""
        self._asked += 1
        for _ in range(100):
            _status, metrics = await self._bot.get("/metrics")
            if f'_count{{outcome="done"}} {self._asked}.0' in metrics:
                return True
            await asyncio.sleep(0.02)
        return False

    async def _suggestions(self, asked):
        async with asyncio.timeout(5):
            while not asked.callback:
                await asyncio.sleep(0.002)

    async def _once_idle(self):
        used = cpu_with_workers(self._bot)
        while True:
            await asyncio.sleep(0.003)
            last, used = used, cpu_with_workers(self._bot)
            if sum(used.values()) - sum(last.values()) < 0.0003:
                return used
