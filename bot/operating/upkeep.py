"""Looks after the database while the bot runs.

This is a loop of its own, and not a timer. The scheduler's timers each belong to a server, and wait
while Discord or the database is away, which is when this must run.
"""

import asyncio
import logging

from storage.admin.erasure import Erasure
from storage.db.watch import Watch

log = logging.getLogger(__name__)

LOOK_EVERY = 5


async def look_after(watch: Watch, erasure: Erasure) -> None:
    while True:
        try:
            await watch.look()
            await erasure.empty_log()
        except Exception:
            log.exception("Could not check the database")
        await asyncio.sleep(LOOK_EVERY)
