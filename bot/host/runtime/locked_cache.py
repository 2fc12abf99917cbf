"""A lock for each stored value, and a cached copy of it. Matches, races and runs all use this.

The database decides. A commit that failed or was cancelled may still have landed, so the copy is
dropped before every write. It comes back only once the write is known to have worked.
"""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Hashable
from contextlib import asynccontextmanager
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")


class LockedCache(Generic[K, V]):
    """Only values that are live are cached. Hold a key's `lock` to `load`, `keep` or write it."""

    def __init__(
        self, read: Callable[[K], Awaitable[V | None]], is_live: Callable[[V], bool], size: int
    ) -> None:
        self._read = read
        self._is_live = is_live
        self._copies = LRUCache[K, V](size)
        self._locks = WeakValueDictionary[K, asyncio.Lock]()

    def lock(self, key: K) -> asyncio.Lock:
        return self._locks.setdefault(key, asyncio.Lock())

    async def get(self, key: K) -> V | None:
        """For a caller that only reads, and does not hold the lock."""
        if value := self._copies.get(key):
            return value
        async with self.lock(key):
            return await self.load(key)

    async def load(self, key: K) -> V | None:
        if value := self._copies.get(key) or await self._read(key):
            self.keep(key, value)
        return value

    async def reload(self, key: K) -> V | None:
        self.forget(key)
        return await self.load(key)

    @asynccontextmanager
    async def writing(self, key: K) -> AsyncIterator[None]:
        """Takes the lock and drops the copy, for a write that needs no look at the value."""
        async with self.lock(key):
            self.forget(key)
            yield

    def keep(self, key: K, value: V) -> None:
        if self._is_live(value):
            self._copies[key] = value
        else:
            self.forget(key)

    def forget(self, key: K) -> None:
        self._copies.pop(key, None)

    def forget_all(self) -> None:
        self._copies.clear()
