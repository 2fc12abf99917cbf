"""Checks that the gateway still answers before anyone is timed out.

A connection can die without closing, and the library takes a minute or more to notice. That is a
whole turn in which a player's clicks go nowhere.
"""

import asyncio
import time
from contextlib import suppress
from typing import NoReturn

import discord
from discord.gateway import DiscordWebSocket

# For this many seconds after any message, the connection is taken to be alive. That also keeps our
# extra heartbeats far below the gateway's limit of 120 messages a minute.
TRUSTED_FOR = 3
PATIENCE = 5


class Heartbeat:
    """Reads events from one connection, and checks on request that it is still alive.

    Each connection gets its own, so an unanswered heartbeat can never close a later connection.
    """

    def __init__(self, socket: DiscordWebSocket) -> None:
        self._socket = socket
        self._heard_at = time.monotonic()
        self._deadline = asyncio.timeout(None)
        self._verdict: asyncio.Future[bool] | None = None

    async def listen(self) -> NoReturn:
        """Raises what ended the connection: `TimeoutError` if a heartbeat went unanswered."""
        try:
            async with self._deadline:
                while True:
                    await self._socket.poll_event()
                    self._heard_at = time.monotonic()
                    self._deadline.reschedule(None)
                    self._decide(True)
        finally:
            self._decide(False)

    async def answers(self) -> bool:
        if time.monotonic() - self._heard_at < TRUSTED_FOR:
            return True
        if not (verdict := self._verdict):
            # `_keep_alive` is private to discord.py, whose version is pinned. `beat()` records when
            # the heartbeat was sent; without that, discord.py would warn of a slow reply.
            heart = self._socket._keep_alive
            beat = heart.beat() if heart else None  # None while the connection is closing.
            loop = asyncio.get_running_loop()
            verdict = self._verdict = loop.create_future()
            if not self._deadline.expired():
                self._deadline.reschedule(loop.time() + PATIENCE)
            if beat:
                with suppress(discord.ConnectionClosed, OSError):
                    await self._socket.send_heartbeat(beat)
        return await asyncio.shield(verdict)

    def _decide(self, answered: bool) -> None:
        if self._verdict:
            self._verdict.set_result(answered)
            self._verdict = None
