"""Opens tile races, saves what is done in them, and wakes each when something is due."""

import asyncio
from collections.abc import AsyncIterator, Callable, Collection, Iterable, Mapping
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from typing import Any
from weakref import WeakValueDictionary

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.games.chance import Chance
from bot.host.games.live_games import Games
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.scheduler import Kind, Priority, Reach, Scheduler, ServerAway, Timer
from bot.host.runtime.workers import Workers
from bot.host.servers.access import Access
from bot.host.servers.log_entries import Log
from bot.host.tiles import organising, teams
from bot.host.tiles.draft import Draft, ends_at
from bot.host.tiles.sheet_job import Reading, read_sheet
from storage.errors import ChannelHeld, HostingTooMany, TileRaceHere
from storage.model.log_entry import Act
from storage.model.owed import Contents
from storage.model.scope import Scope
from storage.model.tiles import Entry, Member, Notice, Stage, Team, Terms, TileRace, TileState
from storage.tiles.tile_races import TileStore, notice_in

MOST_ON_A_SERVER = 10
# A proof's picture is held in memory from its download until it has been posted.
PICTURES_AT_ONCE = 3
_PATIENCE_FOR_A_PICTURE = 60

Action = Callable[[Draft, Actor], None]


class TileRaces:
    """A timer's key is its race's id."""

    def __init__(
        self,
        stored: TileStore,
        games: Games,
        access: Access,
        workers: Workers,
        chance: Chance,
        time: BotTime,
        scheduler: Scheduler,
        log: Log,
    ) -> None:
        self._stored = stored
        self._games = games
        self._access = access
        self._workers = workers
        self._chance = chance
        self._time = time
        self._scheduler = scheduler
        self._log = log
        self._pictures = asyncio.Semaphore(PICTURES_AT_ONCE)
        self._first_in_line = WeakValueDictionary[int, asyncio.Lock]()
        self._kind = Kind("tile race", Priority.TIMELY, self._do_what_is_due)
        scheduler.fill_from(self._take_up)

    async def require_may_open(self, actor: Actor, name: str) -> str:
        """Refuses before any file is downloaded. Returns the name as it will be kept."""
        actor.require_moderator()
        await self._access.settings_if_allowed(actor)
        if await self.here(actor):
            raise Denied(Why.TILE_RACE_HERE)
        return teams.checked_name(name, organising.MAX_RACE_NAME)

    async def open(
        self, actor: Actor, name: str, source: bytes, terms: Terms
    ) -> tuple[TileState, Reading]:
        name = await self.require_may_open(actor, name)
        reading = await self._workers.run(actor.guild_id, read_sheet, source)
        await self._games.make_way(actor)
        assert actor.interaction_id is not None
        race = TileRace(
            id=actor.interaction_id,
            place=actor.place,
            name=name,
            organiser=actor.user_id,
            terms=terms,
            seed=self._chance.new_seed(),
            opened_at=self._time.calendar(),
        )
        race, entry = replace(race, due_at=ends_at(race)), self._log.entry(actor, Act.TILES_OPENED)
        self._set_timer(race)  # First, because a commit that reports a failure may have landed.
        try:
            race = await self._stored.open(race, reading.track, MOST_ON_A_SERVER, entry)
        except TileRaceHere:
            raise Denied(Why.TILE_RACE_HERE) from None
        except ChannelHeld:
            raise Denied(Why.TILES_NEED_THE_CHANNEL) from None
        except HostingTooMany:
            raise Denied(Why.TOO_MANY_TILE_RACES, most=MOST_ON_A_SERVER) from None
        return TileState(race, reading.track, {}, {}), reading

    async def here(self, actor: Actor) -> TileRace | None:
        race = await self._stored.in_channel(actor.channel_id)
        return None if not race or actor.asked_before(race.id) else race

    async def require_here(self, actor: Actor) -> TileRace:
        if not (race := await self.here(actor)):
            raise Denied(Why.NO_TILE_RACE)
        return race

    async def judged_here(self, actor: Actor) -> TileRace:
        """The channel's race, or else one whose proofs are posted in it."""
        live = await self._stored.live(actor.guild_id)
        theirs = [race for race in live if race.terms.proof_channel == actor.channel_id]
        return await self.here(actor) or next(iter(theirs), None) or await self.require_here(actor)

    async def teams_in(self, channel_id: int) -> list[Team]:
        race = await self._stored.in_channel(channel_id)
        return list((await self.read(race.place.guild_id, race.id)).teams.values()) if race else []

    async def has_team(self, race: TileRace, user_id: int) -> bool:
        return race.id in [each.id for each in await self._stored.playing_in(user_id)]

    async def live_on(self, guild_id: int) -> list[TileRace]:
        return await self._stored.live(guild_id)

    async def read(self, guild_id: int, race_id: int, *users: int) -> TileState:
        if not (state := await self._stored.read(guild_id, race_id, users)):
            raise Denied(Why.NO_TILE_RACE)
        return state

    async def roster(self, race: TileRace, team: int | None = None) -> dict[int, Member]:
        return await self._stored.roster(race, team)

    async def entries(self, race: TileRace, numbers: Collection[int] | None = None) -> list[Entry]:
        return await self._stored.entries(race, numbers)

    async def proof_and_verdict(self, race: TileRace, proof: int) -> tuple[Entry, Entry | None]:
        if not (found := await self._stored.proof_and_verdict(race, proof)):
            raise Denied(Why.PROOF_IS_SETTLED)  # A backup was restored that does not have it.
        return found[0], next(iter(found[1:]), None)

    async def proofs_of(self, race: TileRace, waiting: Iterable[Team]) -> list[Entry]:
        return await self.entries(race, [team.proof for team in waiting if team.proof])

    async def export(self, actor: Actor) -> tuple[TileState, list[Entry]]:
        """Of the channel's latest race, which may be over."""
        actor.require_moderator()
        if not (race := await self._stored.latest(actor.guild_id, actor.channel_id)):
            raise Denied(Why.NO_TILE_RACE)

        def note(draft: Draft) -> None:
            draft.state.log_entry = self._log.entry(actor, Act.TILES_EXPORTED, number=race.number)

        return await self._change(race.place.guild_id, race.id, {}, note), await self.entries(race)

    async def act(
        self, actor: Actor, race_id: int, action: Action, *others: tuple[int, str | None]
    ) -> TileState:
        """`others` are the members whom it concerns besides the actor, each with their name."""

        def work(draft: Draft) -> None:
            if not draft.race.live:
                raise Denied(Why.TILES_CLOSED)
            action(draft, actor)

        users = {**dict(others), actor.user_id: actor.name}
        return await self._change(actor.guild_id, race_id, users, work)

    async def moderate(
        self,
        actor: Actor,
        race_id: int,
        action: Action,
        act: Act | None = None,
        target: tuple[int, str | None] | None = None,
        **facts: Any,
    ) -> TileState:
        """`act` is how the log channel is told of it, with `facts` as further fields of `Deed`."""
        actor.require_moderator()

        def logged(draft: Draft, _actor: Actor) -> None:
            action(draft, actor)
            if act:
                number, whom = draft.race.number, target[0] if target else None
                entry = self._log.entry(actor, act, target=whom, number=number, **facts)
                draft.state.log_entry = entry

        return await self.act(actor, race_id, logged, *filter(None, [target]))

    async def note_message(self, race: TileRace, proof: Entry, message_id: int) -> None:
        await self._stored.note_message(race, proof.number, message_id)

    @asynccontextmanager
    async def room_for_a_picture(self, guild_id: int) -> AsyncIterator[None]:
        """A server takes one place at a time, so that it cannot keep the others waiting."""
        async with AsyncExitStack() as places:
            try:
                async with asyncio.timeout(_PATIENCE_FOR_A_PICTURE):
                    in_line = self._first_in_line.setdefault(guild_id, asyncio.Lock())
                    await places.enter_async_context(in_line)
                    await places.enter_async_context(self._pictures)
            except TimeoutError:
                raise Denied(Why.BUSY) from None
            yield

    def owed_notice(self, contents: Contents) -> Notice:
        return notice_in(contents)

    async def take_out_everywhere(self, user_id: int, guild_id: int | None = None) -> None:
        """Takes the member out of their teams on one server, or on all."""
        for race in await self._stored.playing_in(user_id):
            if guild_id in (None, race.place.guild_id):
                take_out = partial(teams.take_out, user_id=user_id)
                await self._change(race.place.guild_id, race.id, {user_id: None}, take_out)

    async def channel_deleted(self, guild_id: int, channel_id: int) -> None:
        """A race whose proof channel has gone takes its proofs in its own."""

        def work(draft: Draft) -> None:
            place, terms = draft.race.place, draft.race.terms
            if channel_id == terms.proof_channel:
                draft.change(terms=replace(terms, proof_channel=None))
            if channel_id in (place.channel_id, place.parent_id) and draft.race.live:
                draft.change(stage=Stage.OVER, ended_at=draft.now, due_at=None)

        for race in await self._stored.live(guild_id):
            await self._change(guild_id, race.id, {}, work)

    async def _change(
        self,
        guild_id: int,
        race_id: int,
        users: Mapping[int, str | None],
        work: Callable[[Draft], None],
    ) -> TileState:
        def on_time(state: TileState) -> None:
            draft = Draft(state, self._time.calendar(), self._chance.roller)
            draft.catch_up()
            work(draft)
            draft.catch_up()

        try:
            state = await self._stored.change(
                guild_id, race_id, users, self._time.calendar(), on_time
            )
        except Denied:
            raise
        except Exception:
            self._scheduler.retry(Timer(self._kind, guild_id, race_id))  # It may have landed.
            raise
        if not state:
            raise Denied(Why.NO_TILE_RACE)
        self._set_timer(state.race)
        return state

    def _set_timer(self, race: TileRace) -> None:
        if race.due_at is not None:
            timer = Timer(self._kind, race.place.guild_id, race.id)
            self._scheduler.set_no_later(timer, race.due_at - self._time.skew)

    async def _take_up(self, scope: Scope, _heard_at: float) -> None:
        for race in await self._stored.live(scope):
            self._set_timer(race)

    async def _do_what_is_due(self, timer: Timer, reach: Reach) -> None:
        if reach is Reach.NO_BOT_MEMBER:
            raise ServerAway
        with suppress(Denied):  # It was never saved, or its server's data has gone.
            await self._change(timer.guild_id, timer.key, {}, lambda _draft: None)
