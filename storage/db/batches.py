"""Group commit: what arrives while one transaction is being written shares the next.

Under load, many moves share the cost of one commit. On an idle bot, a move is written at once.
"""

import asyncio
from collections.abc import Awaitable, Callable, Sequence
from typing import Generic, TypeVar

T = TypeVar("T")
_Waiting = tuple[T, asyncio.Future[None]]


class Batches(Generic[T]):
    """`clashes` are the errors that one item can cause, and that roll its whole batch back.

    After such an error each item is written alone, so that only the item at fault fails.
    """

    def __init__(
        self,
        write: Callable[[Sequence[T]], Awaitable[None]],
        clashes: tuple[type[Exception], ...],
    ) -> None:
        self._write = write
        self._clashes = clashes
        self._waiting: list[_Waiting[T]] = []
        self._writer: asyncio.Task[None] | None = None

    async def submit(self, item: T) -> None:
        """Returns once the item is durable."""
        written = asyncio.get_running_loop().create_future()
        self._waiting.append((item, written))
        if self._writer is None or self._writer.done():
            self._writer = asyncio.create_task(self._write_all())
        await written

    async def _write_all(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            await self._write_batch(batch)

    async def _write_batch(self, batch: list[_Waiting[T]]) -> None:
        failure = None
        try:
            await self._write([item for item, _ in batch])
        except Exception as error:
            failure = error
        if len(batch) > 1 and isinstance(failure, self._clashes):
            for one in batch:
                await self._write_batch([one])
            return
        for _, written in batch:
            if not written.cancelled():
                written.set_exception(failure) if failure else written.set_result(None)
