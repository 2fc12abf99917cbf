"""The path of a move: lock the channel, change a draft, save it, and only then tell anyone."""

import asyncio
import logging
import secrets
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from weakref import WeakValueDictionary

from cachetools import LRUCache

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.games import ranking, time_limits
from bot.host.games.change import Change
from bot.host.games.draft import Draft, OddsNeeded
from bot.host.games.odds_cache import OddsCache
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.shares import give_way
from bot.host.runtime.workers import Lane
from engine import Roller, SeededRoller
from engine.analysis.prepared import needs_preparing
from engine.observers import Observers
from storage.errors import Banned, ChannelHeld, HostingTooMany, NewerFormat, Outdated, Repeated
from storage.games.games import Damaged, GameStore
from storage.model.match import Match, Messages, Place
from storage.model.seats import Seat

log = logging.getLogger(__name__)

MOST_HOSTED = 3
_CACHED_MATCHES = 2000
_ATTEMPTS = 3
_SLOW_SAVE = 3
_MANY_EVENTS = 200

Work = Callable[[Draft], None]


@dataclass(frozen=True)
class Chance:
    """Where seeds and dice come from."""

    new_seed: Callable[[], str] = lambda: secrets.token_hex(32)
    roller: Callable[[str, str], Roller] = SeededRoller


class Matches:
    """`changes` hears of every save. `stalls` hears where the database failed, or was slow."""

    def __init__(self, games: GameStore, time: BotTime, chance: Chance, lane: Lane) -> None:
        self.changes = Observers[Change]()
        self.stalls = Observers[Place]()
        self._games = games
        self._now = time.now
        self._date = time.calendar
        self.chance = chance
        self.odds = OddsCache(lane)
        self._live = LRUCache[int, Match](_CACHED_MATCHES)
        self._locks = WeakValueDictionary[int, asyncio.Lock]()

    async def latest(self, channel_id: int) -> Match | None:
        """The channel's live game, or else the one that it played last."""
        async with self._lock(channel_id):
            return await self._load(channel_id)

    async def require_may_host(self, actor: Actor, besides: int = 0) -> None:
        """Early, so that a refusal costs nothing. The save checks again."""
        if await self._games.hosted(actor.guild_id, actor.user_id, besides) >= MOST_HOSTED:
            raise Denied(Why.HOSTING_TOO_MANY, most=MOST_HOSTED)

    async def require_no_move_by(self, actor: Actor) -> None:
        if await self._games.has_move_by(actor.interaction_id):
            raise Repeated

    async def open(self, match: Match, actor: Actor, computers: Sequence[Seat] = ()) -> Change:
        """Seat the actor at a new match. A game that has slept long enough makes way."""

        def seat(draft: Draft) -> None:
            draft.seat(actor.user_id)
            draft.name(actor.user_id, actor.name)
            for computer in computers:
                draft.seat(None, computer.level)

        return await self._open(match, seat, actor)

    async def open_final(self, match: Match, finalists: Mapping[int, str | None]) -> None:
        """`finalists` are users with their names, best first."""

        def seat(draft: Draft) -> None:
            for number, (user_id, name) in enumerate(finalists.items()):
                draft.seat(user_id)
                draft.name(user_id, name)
                draft.set_seat(number, Seat(awaited=True))

        await self._open(match, seat, None)

    async def make_way(self, actor: Actor) -> None:
        """Close the channel's game if it has slept long enough."""
        async with self._lock(actor.channel_id):
            with suppress(Denied):
                await self._make_way(actor.channel_id, actor)

    async def _open(self, match: Match, seat: Work, actor: Actor | None) -> Change:
        match = replace(match, seed=self.chance.new_seed())
        seat(draft := Draft(match, self._now(), self.chance.roller(match.seed, "")))
        async with self._lock(match.place.channel_id):
            old = await self._make_way(match.place.channel_id, actor)
            opened = _finished(match, draft, self._date())
            try:
                async with self._saving(opened):
                    opened = await self._games.open(opened, draft.events, MOST_HOSTED)
            except Outdated:
                await self._load(match.place.channel_id)
                raise Denied(Why.GAME_HERE) from None
            except ChannelHeld:
                raise Denied(Why.FINAL_TO_COME) from None
            except HostingTooMany:
                raise Denied(Why.HOSTING_TOO_MANY, most=MOST_HOSTED) from None
            self._keep(opened)
        change = Change(match, opened, tuple(draft.events), actor, follows=old)
        self.changes.tell(change)
        return change

    async def _make_way(self, channel_id: int, actor: Actor | None) -> Match | None:
        """Returns the channel's last game."""

        def close(draft: Draft) -> None:
            if not time_limits.is_replaceable(draft.match, draft.now):
                raise Denied(Why.GAME_HERE)
            time_limits.close(draft)

        old = None
        # A damaged one has just been set aside. A newer one that is live wins the clash to come.
        with suppress(Denied, NewerFormat):
            old = await self._load(channel_id)
        if not old or not old.live:
            return old
        # A new game that is refused must not cost the old one its life.
        close(Draft(old, self._now(), self.chance.roller(old.seed, "")))
        if actor:
            await self.require_may_host(actor, besides=old.id)
        self.changes.tell(closed := await self._apply(channel_id, close))
        return closed.match

    async def apply(
        self, channel_id: int, work: Work, game_id: int | None = None, actor: Actor | None = None
    ) -> Change:
        async with self._lock(channel_id):
            began = self._now()
            change = await self._apply(channel_id, work, game_id, actor)
        self.changes.tell(change)
        if self._now() - began > _SLOW_SAVE and change.match.clock.due_at:
            self.stalls.tell(change.match.place)
        return change

    async def note_messages(self, match: Match, messages: Messages) -> None:
        async with self._lock(match.place.channel_id):
            latest = await self._load(match.place.channel_id)
            if latest and latest.id == match.id and latest.live:
                self._keep(replace(latest, messages=messages))
                # An edit in place costs no write: its edition goes along with the next save.
                if replace(latest.messages, shown=messages.shown) == messages:
                    return
            await self._games.save_messages(match.id, messages)

    def forget(self, channel_id: int | None = None) -> None:
        """Drop what is cached of a channel, or of all, after a change made around the matches."""
        if channel_id is None:
            self._live.clear()
        else:
            self._live.pop(channel_id, None)

    async def _apply(
        self, channel_id: int, work: Work, game_id: int | None = None, actor: Actor | None = None
    ) -> Change:
        interaction_id = actor.interaction_id if actor else None
        for _ in range(_ATTEMPTS):
            before = await self._load_for(actor, channel_id)
            if not before or not before.live or game_id not in (None, before.id):
                raise Denied(Why.NO_GAME if game_id is None else Why.OLD_BUTTON)
            # A final that starts by itself takes another id that Discord chose after the seed.
            start_id = before.start_id or interaction_id or before.messages.lobby_id or before.id
            draft = await self._draft(before, start_id, work)
            if draft.match is before:
                return Change(before, before)
            # Only now, under the lock, so that no later click or timer can overtake this move.
            while True:
                if len(draft.events) > _MANY_EVENTS:
                    await give_way()
                if not draft.move_computer():
                    break
            match = _finished(before, draft, self._date())
            try:
                async with self._saving(match):
                    await self._games.save(
                        before, match, draft.events, interaction_id, draft.now, ranking.SCORING
                    )
                    if match.counted:
                        match = replace(match, points=await self._games.points(match.id))
            except Outdated:
                continue
            self._keep(match)
            return Change(before, match, tuple(draft.events), actor, unseated=draft.unseated)
        raise Denied(Why.BUSY)

    async def _draft(self, match: Match, start_id: int, work: Work) -> Draft:
        """Only a change of position waits for the lane, which a Join or a Pause is not."""
        roller, known = self.chance.roller(match.seed, str(start_id)), self.odds.known(match.game)
        draft = Draft(match, self._now(), roller, known, start_id)
        draft.lacks_odds = not known and needs_preparing(match.game.rules)
        try:
            work(draft)
        except OddsNeeded:
            odds = await self.odds.get(match.place.guild_id, match.game)
            work(draft := Draft(match, self._now(), roller, odds, start_id))
        return draft

    @asynccontextmanager
    async def _saving(self, match: Match) -> AsyncIterator[None]:
        try:
            yield
        except BaseException as error:
            # Even a cancelled commit can land, so only the database knows.
            self._live.pop(match.place.channel_id, None)
            if isinstance(error, Banned):
                raise Denied(Why.BANNED) from None
            if not isinstance(error, Outdated | Repeated | HostingTooMany | ChannelHeld):
                self.stalls.tell(match.place)
            raise

    async def _load_for(self, actor: Actor | None, channel_id: int) -> Match | None:
        try:
            return await self._load(channel_id)
        except Exception as error:
            if actor and not isinstance(error, Denied | NewerFormat):
                self.stalls.tell(Place(actor.guild_id, channel_id))
            raise

    async def _load(self, channel_id: int) -> Match | None:
        if match := self._live.get(channel_id):
            return match
        try:
            match = await self._games.latest(channel_id)
        except Damaged as damage:
            await self._games.set_aside(damage.game_id, self._now())
            log.error("Set aside, with its bytes kept: %s", damage)
            raise Denied(Why.DAMAGED) from None
        if match:
            self._keep(match)
        return match

    def _keep(self, match: Match) -> None:
        if match.live:
            self._live[match.place.channel_id] = match
        else:
            self._live.pop(match.place.channel_id, None)

    def _lock(self, channel_id: int) -> asyncio.Lock:
        return self._locks.setdefault(channel_id, asyncio.Lock())


def _finished(before: Match, draft: Draft, date: float) -> Match:
    draft.finish(date)
    match = draft.match
    alarm = time_limits.next_alarm(match)
    countdown = time_limits.auto_roll_at(match) not in (None, time_limits.auto_roll_at(before))
    return replace(
        match,
        version=before.version + 1,
        edition=before.edition + bool(draft.events or match.seats != before.seats or countdown),
        clock=replace(match.clock, due_at=alarm.at if alarm else None),
    )
