"""Checks that the gateway still answers before anyone is timed out.

A connection can die without closing, and the library takes a minute or more to notice. That is a
whole turn in which a player's clicks go nowhere. The library has no public way to ask, so this
reaches into it; its version is pinned.
"""

import asyncio
import logging
import time
from collections import defaultdict
from contextlib import suppress
from typing import Any

import discord

from bot.host.tasks import Tasks

log = logging.getLogger(__name__)

# Also keeps the extra heartbeats far below the gateway's 120 messages a minute.
TRUSTED_FOR = 3
PATIENCE = 5
_POLL = 0.05
_RESUMABLE = 4000


class HeartbeatProbe:
    def __init__(self, client: discord.AutoShardedClient, tasks: Tasks) -> None:
        self._client = client
        self._tasks = tasks
        self._asking = defaultdict[int, asyncio.Lock](asyncio.Lock)
        self._dead: dict[int, object] = {}

    async def answers(self, shard_id: int) -> bool:
        """If it does not, the connection is closed so that the library resumes it."""
        async with self._asking[shard_id]:
            shard = self._client.get_shard(shard_id)
            socket: Any = shard._parent.ws if shard else None
            heart = getattr(socket, "_keep_alive", None)
            if heart is None or time.perf_counter() - heart._last_recv < TRUSTED_FOR:
                return True
            if self._dead.get(shard_id) is socket:
                return False
            heard_at = heart._last_recv
            with suppress(discord.ConnectionClosed, OSError):
                await socket.send_heartbeat(heart.beat())
                for _ in range(round(PATIENCE / _POLL)):
                    await asyncio.sleep(_POLL)
                    if heart._last_recv != heard_at:
                        return True
            log.warning("Shard %s has gone silent, and is reconnecting", shard_id)
            self._dead[shard_id] = socket
            self._tasks.spawn(socket.close(_RESUMABLE))
            return False
