"""The owner of background work: it reports failures, and can wait for what is in flight."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any, TypeVar

T = TypeVar("T")
log = logging.getLogger(__name__)

_TIME_TO_UNWIND = 0.5


class Tasks:
    def __init__(self) -> None:
        self._running: set[asyncio.Task[Any]] = set()

    def spawn(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        self.adopt(task := asyncio.create_task(work))
        return task

    def adopt(self, task: asyncio.Task[Any]) -> None:
        self._running.add(task)
        task.add_done_callback(self._finished)

    async def finish(self, patience: float) -> None:
        """Wait for the work, and for what it starts. What outlasts `patience` is cancelled."""
        try:
            async with asyncio.timeout(patience):
                while self._running:
                    await asyncio.wait(self._running)
        except TimeoutError:
            await self.cancel()

    async def cancel(self) -> None:
        """Cancel the work, and give it a moment to let go of what it holds."""
        for task in self._running:
            task.cancel()
        if self._running:
            # A task can outlive its cancellation, as in rolling back on a stalled database.
            await asyncio.wait(self._running, timeout=_TIME_TO_UNWIND)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._running.discard(task)
        if not task.cancelled() and (error := task.exception()):
            log.error("Background work failed", exc_info=error)
