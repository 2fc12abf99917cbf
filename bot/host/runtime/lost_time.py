"""While the bot cannot hear Discord, post, or write to the database, no player's clock runs.

A loss lasts from its first cause until its last cause has ended and the time has been given back.
The scheduler holds the timers of the servers concerned for all of that time.
"""

import asyncio
import logging
from collections.abc import Awaitable, Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial

from bot.host.runtime.scheduler import RETRY_AFTER, Scheduler
from bot.host.runtime.tasks import Tasks
from storage.model.scope import Scope, Shard, covers
from storage.store import Store

log = logging.getLogger(__name__)

# Seconds between test writes while the database is failing.
_TRY_EVERY = 1
_NOT_GIVEN_BACK = "the wait before giving time back again"


@dataclass
class _Loss:
    """`since` is None while the time is being given back, unless a new cause comes meanwhile."""

    since: float | None = None
    causes: set[Hashable] = field(default_factory=set)
    giving_back: asyncio.Lock = field(default_factory=asyncio.Lock)


class LostTime:
    def __init__(self, scheduler: Scheduler, store: Store, now: Callable[[], float]) -> None:
        self._scheduler = scheduler
        self._store = store
        self._now = now
        self._shards: set[Shard] = set()
        self._losses: dict[Scope, _Loss] = {}
        self._waiting = Tasks()
        self._stopped = False
        scheduler.is_losing_time = self._affects
        scheduler.losing_since = self._since
        store.database.on_trouble = self._note_database_trouble

    def why_stopped(self) -> str | None:
        """Why a whole shard's clocks are stopped, if any are. One server's loss does not count."""
        losses = [loss for scope, loss in self._losses.items() if isinstance(scope, Shard)]
        causes = sorted({str(cause) for loss in losses for cause in loss.causes})
        return ("; ".join(causes) or "lost time is being given back") if losses else None

    def is_lost(self, scope: Scope) -> bool:
        return scope in self._losses

    def begin(self, scope: Scope, cause: Hashable, since: float) -> None:
        if isinstance(scope, Shard):
            self._shards.add(scope)
        else:
            # A race takes time back only once, so one server gets what its whole shard has lost.
            around = (loss.since for each, loss in self._losses.items() if covers(each, scope))
            since = min([since, *(each for each in around if each is not None)])
        loss = self._losses.setdefault(scope, _Loss())
        loss.since = since if loss.since is None else min(loss.since, since)
        loss.causes.add(cause)

    async def end(self, scope: Scope, cause: Hashable) -> None:
        """If that was the last cause, the time is given back. If that fails, the loss goes on."""
        if not (loss := self._losses.get(scope)):
            return
        loss.causes.discard(cause)
        async with loss.giving_back:
            while not loss.causes and loss.since is not None:
                since, loss.since = loss.since, None
                try:
                    await self._scheduler.resume(scope, since)
                except Exception:
                    log.exception("Could not give time back; trying again in %s s", RETRY_AFTER)
                    self._lose([scope], _NOT_GIVEN_BACK, since, partial(asyncio.sleep, RETRY_AFTER))
            if not loss.causes and self._losses.get(scope) is loss:
                del self._losses[scope]

    def lose(
        self,
        cause: Hashable,
        since: float,
        until: Callable[[], Awaitable[None]],
        guild_id: int | None = None,
    ) -> None:
        """Stop one server's clocks, or else all of this process's, until `until()` returns."""
        scopes: list[Scope] = [guild_id] if guild_id else list(self._shards)
        new = [each for each in scopes if cause not in self._losses.get(each, _Loss()).causes]
        if new and not self._stopped:
            log.warning("Clocks are stopped, because %s", cause)
            self._lose(new, cause, since, until)

    async def stop(self) -> None:
        self._stopped = True
        await self._waiting.finish(0)

    def _lose(
        self,
        scopes: list[Scope],
        cause: Hashable,
        since: float,
        until: Callable[[], Awaitable[None]],
    ) -> None:
        for scope in scopes:
            self.begin(scope, cause, since)
        if not self._stopped:
            self._waiting.spawn(self._end_after(until, scopes, cause))

    async def _end_after(
        self, until: Callable[[], Awaitable[None]], scopes: list[Scope], cause: Hashable
    ) -> None:
        try:
            await until()
        except Exception:
            log.exception("Could not tell whether the clocks may run, so they do")
        log.info("This has passed: %s", cause)
        await asyncio.gather(*(self.end(scope, cause) for scope in scopes))

    def _affects(self, guild_id: int) -> bool:
        return any(covers(scope, guild_id) for scope in self._losses)

    def _since(self, guild_id: int) -> float:
        around = (loss.since for scope, loss in self._losses.items() if covers(scope, guild_id))
        return min((since for since in around if since is not None), default=self._now())

    def _note_database_trouble(self, seconds_ago: float) -> None:
        self.lose("the database is failing or slow", self._now() - seconds_ago, self._until_written)

    async def _until_written(self) -> None:
        while True:
            await asyncio.sleep(_TRY_EVERY)
            # A save that hangs may yet land, and its deadline must then be moved with the others.
            if not self._store.database.overdue:
                with suppress(Exception):
                    return await self._store.notes.put("writable", str(self._now()))
