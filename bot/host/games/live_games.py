"""The path of a move: lock the channel, change a draft, save it, and only then tell anyone."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import replace
from functools import partial

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.games import duels, time_limits
from bot.host.games.chance import Chance
from bot.host.games.change import Change, log_entry
from bot.host.games.draft import Draft, OddsNeeded
from bot.host.games.odds_cache import OddsCache
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.locked_cache import LockedCache
from bot.host.servers.log_entries import Log
from engine import End
from engine.analysis.duel import Duel
from engine.analysis.prepared import needs_preparing
from engine.events import EndCause
from engine.observers import Observers
from engine.strategy import Level
from storage.codec import encode_events
from storage.errors import (
    Banned,
    ChannelHeld,
    HostingTooMany,
    NewerFormat,
    Outdated,
    Repeated,
    TileRaceHere,
)
from storage.games.games import Damaged, GameStore
from storage.model.match import Match, Messages
from storage.model.seats import Seat
from storage.model.summary import Summary

log = logging.getLogger(__name__)

MOST_HOSTED = 3
_CACHED_MATCHES = 2000
_ATTEMPTS = 3

Work = Callable[[Draft], None]
Action = Callable[[Draft, Actor], None]


class Games:
    """Each channel's match. `changes` is told of every save."""

    def __init__(
        self, stored: GameStore, time: BotTime, chance: Chance, odds: OddsCache, server_log: Log
    ) -> None:
        self.changes = Observers[Change]()
        self._stored = stored
        self._now = time.now
        self._date = time.calendar
        self._chance = chance
        self._odds = odds
        self._server_log = server_log
        self.changes.subscribe(lambda change: self._duel(change.match))
        self.cache = LockedCache(self._read, lambda match: match.live, _CACHED_MATCHES)

    async def latest(self, channel_id: int) -> Match | None:
        """The channel's live game, or else the one that it played last."""
        return await self.cache.get(channel_id)

    async def act(self, actor: Actor, action: Action, game_id: int | None = None) -> Change:
        """With `game_id`, it acts only if that game is still the one in the channel."""

        def work(draft: Draft) -> None:
            is_for_another = game_id is None and actor.asked_before(draft.match.id)
            if is_for_another or draft.match.place.guild_id != actor.guild_id:
                raise Denied(Why.NO_GAME)
            action(draft, actor)
            draft.name(actor.user_id, actor.name)
            if actor.can_post is not None:
                time_limits.set_can_post(draft, actor.can_post)

        return await self.apply(actor.channel_id, work, game_id, actor)

    async def find(self, actor: Actor, game_id: int | None = None) -> Match | None:
        """That game, or else the channel's latest."""
        match = await self.latest(actor.channel_id)
        if game_id is None or (match and match.id == game_id):
            return match
        return await self._stored.by_id(actor.guild_id, game_id)

    async def live_here(self, actor: Actor) -> Match:
        if (match := await self.find(actor)) and match.live:
            return match
        raise Denied(Why.NO_GAME)

    async def live_on(self, guild_id: int) -> list[Summary]:
        return await self._stored.live(guild_id)

    async def note_thread(self, channel_id: int, private: bool) -> None:
        await self._stored.note_thread(channel_id, private)

    async def cannot_post(self, match: Match) -> None:
        with suppress(Denied):  # The game is over already.
            mute = partial(time_limits.set_can_post, can_post=False)
            await self.apply(match.place.channel_id, mute, match.id)

    async def channel_deleted(self, guild_id: int, channel_id: int) -> None:
        """End the games in it, and in its threads."""

        def end(draft: Draft) -> None:
            time_limits.set_can_post(draft, False)
            draft.play(End(EndCause.DESERTED))

        for each in await self._stored.live_channels(guild_id, channel_id):
            with suppress(Denied):
                await self.apply(each, end)

    async def require_may_host(self, actor: Actor, besides: int = 0) -> None:
        """Refuses before any work is done. The save checks again, in its transaction."""
        if await self._stored.hosted(actor.guild_id, actor.user_id, besides) >= MOST_HOSTED:
            raise Denied(Why.HOSTING_TOO_MANY, most=MOST_HOSTED)

    async def require_no_move_by(self, actor: Actor) -> None:
        if await self._stored.has_move_by(actor.interaction_id):
            raise Repeated

    async def open(
        self, match: Match, actor: Actor, computers: Sequence[Seat] = (), rival: int | None = None
    ) -> Change:
        """Seat the actor at a new match, and keep a seat for any `rival`.

        A game that has slept long enough makes way.
        """

        def seat(draft: Draft) -> None:
            draft.seat(actor.user_id)
            draft.name(actor.user_id, actor.name)
            for computer in computers:
                draft.seat(None, computer.level)
            if rival:
                draft.keep_seat_for(rival)

        return await self._open(match, seat, actor)

    async def open_final(self, match: Match, finalists: Mapping[int, str | None]) -> None:
        """`finalists` are users with their names, best first."""

        def seat(draft: Draft) -> None:
            for user_id, name in finalists.items():
                draft.keep_seat_for(user_id)
                draft.name(user_id, name)

        await self._open(match, seat, None)

    async def make_way(self, actor: Actor) -> None:
        """Close the channel's game if it has slept long enough."""
        async with self.cache.lock(actor.channel_id):
            with suppress(Denied):
                await self._make_way(actor.channel_id, actor)

    async def _open(self, match: Match, seat: Work, actor: Actor | None) -> Change:
        match = replace(match, seed=self._chance.new_seed())
        seat(draft := Draft(match, self._now(), self._chance.roller(match.seed, "")))
        async with self.cache.lock(match.place.channel_id):
            old = await self._make_way(match.place.channel_id, actor)
            opened = _finished(match, draft, self._date())
            try:
                async with self._saving(opened):
                    opened = await self._stored.open(opened, draft.events, MOST_HOSTED)
            except Outdated:
                await self.cache.load(match.place.channel_id)
                raise Denied(Why.GAME_HERE) from None
            except TileRaceHere:
                raise Denied(Why.TILE_RACE_HERE) from None
            except ChannelHeld:
                raise Denied(Why.FINAL_TO_COME) from None
            except HostingTooMany:
                raise Denied(Why.HOSTING_TOO_MANY, most=MOST_HOSTED) from None
            self.cache.keep(match.place.channel_id, opened)
        change = Change(match, opened, tuple(draft.events), actor, follows=old)
        self.changes.tell(change)
        return change

    async def _make_way(self, channel_id: int, actor: Actor | None) -> Match | None:
        """Returns the channel's last game. With no `actor`, the way is made for a final."""

        def close(draft: Draft) -> None:
            gives_way_to_final = not actor and not draft.match.started and draft.match.kind.has_host
            if not gives_way_to_final and not time_limits.is_replaceable(draft.match, draft.now):
                raise Denied(Why.GAME_HERE)
            time_limits.close(draft)

        old = None
        # A damaged game has just been set aside, so the channel is free. If a newer release saved a
        # live game here, opening ours fails on the unique index, and the member is told.
        with suppress(Denied, NewerFormat):
            old = await self.cache.load(channel_id)
        if not old or not old.live:
            return old
        # Try everything that could refuse the new game first, so the old one is not closed in vain.
        close(Draft(old, self._now(), self._chance.roller(old.seed, "")))
        if actor:
            await self.require_may_host(actor, besides=old.id)
        self.changes.tell(closed := await self._apply(channel_id, close))
        return closed.match

    async def apply(
        self, channel_id: int, work: Work, game_id: int | None = None, actor: Actor | None = None
    ) -> Change:
        async with self.cache.lock(channel_id):
            change = await self._apply(channel_id, work, game_id, actor)
        self.changes.tell(change)
        return change

    async def note_messages(self, match: Match, messages: Messages) -> None:
        async with self.cache.lock(match.place.channel_id):
            latest = await self.cache.load(match.place.channel_id)
            if latest and latest.id == match.id and latest.live:
                self.cache.keep(match.place.channel_id, replace(latest, messages=messages))
                # If only the shown edition changed, it is not worth a write. The next save has it.
                if replace(latest.messages, shown=messages.shown) == messages:
                    return
            await self._stored.save_messages(match.id, messages)

    async def _apply(
        self, channel_id: int, work: Work, game_id: int | None = None, actor: Actor | None = None
    ) -> Change:
        interaction_id = actor.interaction_id if actor else None
        for _ in range(_ATTEMPTS):
            before = await self.cache.load(channel_id)
            if not before or not before.live or game_id not in (None, before.id):
                raise Denied(Why.NO_GAME if game_id is None else Why.OLD_BUTTON)
            # The start id must be one that Discord chose after the seed was fixed. A final that
            # starts by its timer has no interaction, so it uses its lobby message's id.
            start_id = before.start_id or interaction_id or before.messages.lobby_id or before.id
            draft = await self._draft(before, start_id, work)
            if draft.match is before:
                return Change(before, before)
            await self._play_on(draft)
            match = _finished(before, draft, self._date())
            change = Change(before, match, tuple(draft.events), actor, unseated=draft.unseated)
            entry = log_entry(self._server_log, change)
            try:
                async with self._saving(match):
                    await self._stored.save(
                        before, match, change.events, interaction_id, draft.now, entry
                    )
                    if match.counted:
                        match = replace(match, points=await self._stored.points(match.id))
            except Outdated:
                continue
            self.cache.keep(channel_id, match)
            return change if match is change.match else replace(change, match=match)
        raise Denied(Why.BUSY)

    async def _draft(self, match: Match, start_id: int, work: Work) -> Draft:
        """Waits for the odds only if the work turns out to need them, as a roll does."""
        roller, known = self._chance.roller(match.seed, str(start_id)), self._odds.known(match.game)
        draft = Draft(match, self._now(), roller, known, start_id)
        draft.solved = solved = self._duel(match)
        draft.lacks_odds = not known and needs_preparing(match.game.rules)
        try:
            work(draft)
        except OddsNeeded:
            odds = await self._odds.get(match.place.guild_id, match.game)
            draft = Draft(match, self._now(), roller, odds, start_id)
            draft.solved = solved
            work(draft)
        return draft

    def _duel(self, match: Match) -> Duel | None:
        """If the duel is not solved yet, this has that begun."""
        is_duel = match.live and duels.is_duel(match)
        return self._odds.duel(match.place.guild_id, match.game) if is_duel else None

    async def _play_on(self, draft: Draft) -> None:
        """Lets the computers move, and judges a duel that is then over."""
        match = draft.match
        if draft.computer_on_turn is Level.HARD and not draft.duel and duels.is_duel(match):
            waiting = self._odds.wait_for_duel(match.place.guild_id, match.game, duels.HARD_WAITS)
            draft.solved, draft.now = await waiting, self._now()
        draft.move_computers()
        if draft.duel and draft.match.winner is not None:
            moves = [*await self._stored.events(match.id), encode_events(draft.events)]
            draft.match = await asyncio.to_thread(
                duels.with_verdict, draft.match, draft.duel, moves
            )

    @asynccontextmanager
    async def _saving(self, match: Match) -> AsyncIterator[None]:
        self.cache.forget(match.place.channel_id)
        try:
            yield
        except Banned:
            raise Denied(Why.BANNED) from None

    async def _read(self, channel_id: int) -> Match | None:
        try:
            return await self._stored.latest(channel_id)
        except Damaged as damage:
            await self._stored.set_aside(damage.game_id, self._now())
            log.error("Set aside, with its bytes kept: %s", damage)
            raise Denied(Why.DAMAGED) from None


def _finished(before: Match, draft: Draft, date: float) -> Match:
    draft.finish(date)
    match = draft.match
    alarm = time_limits.next_alarm(match)
    countdown = time_limits.auto_roll_at(match) not in (None, time_limits.auto_roll_at(before))
    changed = draft.events or match.seats != before.seats or match.game != before.game
    return replace(
        match,
        version=before.version + 1,
        edition=before.edition + bool(changed or countdown),
        clock=replace(match.clock, due_at=alarm.at if alarm else None),
    )
