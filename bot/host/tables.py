"""The path of a move: lock the channel, change a draft, save it, and only then tell anyone."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from bot.host import clock
from bot.host.actor import Actor
from bot.host.change import Change
from bot.host.denial import Denied, Why
from bot.host.draft import Draft
from bot.host.odds_cache import OddsCache
from bot.host.recent import Recent
from engine import Roller, SeededRoller
from engine.observers import Observers
from storage.games import Damaged, Games, HostingTooMany, Outdated, Repeated
from storage.table import Posts, Table

log = logging.getLogger(__name__)

MOST_HOSTED = 3
_CACHED_TABLES = 2000
_ATTEMPTS = 3

Work = Callable[[Draft], None]


@dataclass(frozen=True)
class Chance:
    """Where seeds and dice come from."""

    new_seed: Callable[[], str] = lambda: secrets.token_hex(32)
    roller: Callable[[str, str], Roller] = SeededRoller


class Tables:
    """`changes` hears of every save. `doubts` hears of one that failed, yet may be in."""

    def __init__(self, games: Games, now: Callable[[], float], chance: Chance) -> None:
        self.changes = Observers[Change]()
        self.doubts = Observers[Table]()
        self._games = games
        self._now = now
        self._chance = chance
        self._odds = OddsCache()
        self._live = Recent[int, Table](_CACHED_TABLES)
        self._locks = WeakValueDictionary[int, asyncio.Lock]()

    async def latest(self, channel_id: int) -> Table | None:
        """The channel's live game, or else the one that it played last."""
        async with self._lock(channel_id):
            return await self._load(channel_id)

    async def current(self, table: Table) -> Table:
        async with self._lock(table.channel_id):
            return await self._reload(table)

    async def open(self, table: Table, actor: Actor) -> Change:
        """Seat the actor at a new table. A game that has slept long enough makes way."""

        def make_way(draft: Draft) -> None:
            if not clock.is_replaceable(draft.table, draft.now):
                raise Denied(Why.GAME_HERE)
            clock.close(draft)

        table = replace(table, seed=self._chance.new_seed())
        draft = Draft(table, self._now(), self._chance.roller(table.seed, ""))
        draft.seat(actor.user_id)
        async with self._lock(table.channel_id):
            old = await self._load(table.channel_id)
            if old and old.live:
                # A new game that is refused must not cost the old one its life.
                make_way(Draft(old, draft.now, draft.roller))
                if await self._games.hosted(draft.table, besides=old.id) >= MOST_HOSTED:
                    raise Denied(Why.HOSTING_TOO_MANY, most=MOST_HOSTED)
                self.changes.tell(await self._apply(old.channel_id, make_way))
            opened = _sealed(table, draft)
            try:
                async with self._saving(opened):
                    opened = await self._games.open(opened, draft.events, MOST_HOSTED)
            except Outdated:
                raise Denied(Why.GAME_HERE) from None
            except HostingTooMany:
                raise Denied(Why.HOSTING_TOO_MANY, most=MOST_HOSTED) from None
            self._keep(opened)
        change = Change(table, opened, tuple(draft.events), actor)
        self.changes.tell(change)
        return change

    async def act(
        self, actor: Actor, action: Callable[[Draft, Actor], None], game_id: int | None = None
    ) -> Change:
        """With `game_id`, only if that game is still the one in the channel."""

        def work(draft: Draft) -> None:
            if draft.table.guild_id != actor.guild_id:
                raise Denied(Why.NO_GAME)
            action(draft, actor)
            if actor.can_post is not None:
                clock.set_can_post(draft, actor.can_post)

        return await self.apply(actor.channel_id, work, game_id, actor)

    async def apply(
        self, channel_id: int, work: Work, game_id: int | None = None, actor: Actor | None = None
    ) -> Change:
        async with self._lock(channel_id):
            change = await self._apply(channel_id, work, game_id, actor)
        self.changes.tell(change)
        return change

    async def note_posts(self, table: Table, note: Callable[[Table], Posts]) -> tuple[Posts, Table]:
        """Update which messages show a table. Returns the old posts, and the table as it is now."""
        async with self._lock(table.channel_id):
            table = await self._reload(table)
            old, new = table.posts, note(table)
            table = replace(table, posts=new)
            if table.live:
                self._keep(table)
            # An edit in place costs no write: its edition goes along with the next save.
            if new != old and (not table.live or replace(new, shown=old.shown) != old):
                await self._games.save_posts(table.id, new)
            return old, table

    def forget(self, channel_id: int | None = None) -> None:
        """Drop what is cached of a channel, or of all, after a change made around the tables."""
        if channel_id is None:
            self._live.clear()
        else:
            self._live.drop(channel_id)

    async def _apply(
        self, channel_id: int, work: Work, game_id: int | None = None, actor: Actor | None = None
    ) -> Change:
        interaction_id = actor.interaction_id if actor else None
        for _ in range(_ATTEMPTS):
            before = await self._load(channel_id)
            if not before or not before.live or game_id not in (None, before.id):
                raise Denied(Why.NO_GAME if game_id is None else Why.OLD_BUTTON)
            roller = self._chance.roller(before.seed, str(before.start_id or interaction_id))
            odds = await self._odds.get(before.game)
            draft = Draft(before, self._now(), roller, odds)
            work(draft)
            if draft.table is before:
                return Change(before, before)
            table = _sealed(before, draft)
            try:
                async with self._saving(table):
                    await self._games.save(before, table, draft.events, interaction_id, draft.now)
            except Outdated:
                continue
            self._keep(table)
            return Change(before, table, tuple(draft.events), actor)
        raise Denied(Why.BUSY)

    @asynccontextmanager
    async def _saving(self, table: Table) -> AsyncIterator[None]:
        try:
            yield
        except BaseException as error:
            # Even a cancelled commit can land, so only the database knows.
            self._live.drop(table.channel_id)
            if not isinstance(error, Outdated | Repeated | HostingTooMany):
                self.doubts.tell(table)
            raise

    async def _load(self, channel_id: int) -> Table | None:
        if table := self._live.get(channel_id):
            return table
        if table := await self._decoded(self._games.latest(channel_id)):
            self._keep(table)
        return table

    async def _reload(self, table: Table) -> Table:
        latest = await self._load(table.channel_id)
        if latest and latest.id == table.id:
            return latest
        return await self._decoded(self._games.by_id(table.guild_id, table.id)) or table

    async def _decoded(self, reading: Awaitable[Table | None]) -> Table | None:
        try:
            return await reading
        except Damaged as damage:
            await self._games.set_aside(damage.game_id, self._now())
            log.error("Set aside, with its bytes kept: %s", damage)
            raise Denied(Why.DAMAGED) from None

    def _keep(self, table: Table) -> None:
        if table.live:
            self._live.put(table.channel_id, table)
        else:
            self._live.drop(table.channel_id)

    def _lock(self, channel_id: int) -> asyncio.Lock:
        return self._locks.setdefault(channel_id, asyncio.Lock())


def _sealed(before: Table, draft: Draft) -> Table:
    draft.finish()
    table = draft.table
    alarm = clock.next_alarm(table)
    return replace(
        table,
        version=before.version + 1,
        edition=before.edition + bool(draft.events or table.seats != before.seats),
        due_at=alarm.at if alarm else None,
    )
