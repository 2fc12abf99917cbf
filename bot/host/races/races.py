"""Opens, pauses and closes races. What a runner does is in `runs`."""

from collections.abc import Awaitable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from cachetools import LRUCache

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.games.chance import Chance
from bot.host.games.live_games import MOST_HOSTED, Games
from bot.host.games.odds_cache import OddsCache
from bot.host.races.closing_times import NIGHT_MINUTES, closing_time, cut_off
from bot.host.runtime.bot_time import MINUTE, BotTime
from bot.host.runtime.locked_cache import LockedCache
from bot.host.runtime.scheduler import Scheduler
from bot.host.servers.access import Access
from bot.host.servers.boards import Boards
from bot.host.servers.game_choices import GameChoices
from bot.host.servers.log_entries import Act, Log
from engine import Board, BoardError, Rules
from engine.analysis.best_play import BestPlay
from engine.observers import Observers
from engine.run import MAX_PAR, race_rules
from storage.codec import Undecodable
from storage.errors import Banned, ChannelHeld, HostingTooMany, Outdated, Repeated
from storage.model.log_entry import LogEntry
from storage.model.match import PauseNote, Place
from storage.model.night import Night
from storage.model.race import NO_CHANNEL, Course, Race, Runner
from storage.model.scope import Scope
from storage.model.settings import ServerSettings
from storage.races.nights import NightStore
from storage.races.races import RaceStore
from storage.scoring import is_long_enough

USUAL_MINUTES, MOST_MINUTES = 3, 60
_CACHED_RACES, _CACHED_COURSES = 2000, 200


class Races:
    """`changes` is told of each race that was saved, or that may have been."""

    def __init__(
        self,
        stored: RaceStore,
        nights: NightStore,
        games: Games,
        odds: OddsCache,
        chance: Chance,
        boards: Boards,
        access: Access,
        time: BotTime,
        scheduler: Scheduler,
        log: Log,
    ) -> None:
        self.changes = Observers[Race]()
        self.opened = Observers[Race]()
        self.ended = Observers[Race]()
        self._stored = stored
        self._nights = nights
        self._games = games
        self._odds = odds
        self._chance = chance
        self._boards = boards
        self._access = access
        self._time = time
        self._scheduler = scheduler
        self._log = log
        self.cache = LockedCache(stored.by_id, lambda race: race.live, _CACHED_RACES)
        self._courses = LRUCache[int, Course](_CACHED_COURSES)

    async def open(self, actor: Actor, choices: GameChoices, minutes: int, final: bool) -> Race:
        chosen = choices.over(await self._access.settings_if_allowed(actor))
        if await self.here(actor):
            raise Denied(Why.RACE_HERE)
        await self._require_over_before_night(actor, chosen, minutes)
        await self._games.require_may_host(actor)
        board = await self._boards.find(actor, chosen.board)
        race, course = await self._prepare(actor, board, chosen.rules)
        if final:
            await self._games.make_way(actor)
        race = replace(
            race,
            place=actor.place,
            closes_at=self._time.now() + minutes * MINUTE,
            host=Runner(actor.user_id, actor.name),
            final=final,
            holds=final,
        )
        try:
            return await self._store(race, course)
        except Outdated:
            raise Denied(Why.RACE_HERE) from None
        except ChannelHeld:
            raise Denied(Why.NO_ROOM_FOR_A_FINAL) from None
        except HostingTooMany:
            raise Denied(Why.HOSTING_TOO_MANY, most=MOST_HOSTED) from None
        except Banned:
            raise Denied(Why.BANNED) from None

    async def open_night(
        self, opener: Actor, settings: ServerSettings, night: Night, title: str
    ) -> None:
        """The race takes the id of the opener's interaction, and has no host."""
        race, course = await self._prepare_night(opener, settings, night)
        race = replace(
            race,
            place=Place(opener.guild_id, opener.channel_id, opener.parent_id),
            closes_at=self._time.now() + NIGHT_MINUTES * MINUTE,
            title=title,
            final=True,
            holds=True,
        )
        try:
            await self._store(race, course, night)
        except (Outdated, Repeated):
            raise Denied(Why.RACE_HERE) from None

    async def daily(self, actor: Actor) -> Race:
        """The server's race of the day, opened by whoever asks first."""
        calendar = (await self._access.settings_if_allowed(actor, daily=True)).calendar
        day = calendar.day_at(self._time.calendar())
        if not (race := await self._stored.of_day(actor.guild_id, day)):
            board = await self._boards.of_day(actor.guild_id, day)
            race, course = await self._prepare(actor, board, Rules())
            race = replace(race, day=day, closes_at=calendar.start_of(day + 1))
            with suppress(Outdated, Repeated):
                await self._store(race, course)
            race = await self._stored.of_day(actor.guild_id, day)
        assert race
        return race

    async def get(self, race_id: int) -> Race | None:
        return await self.cache.get(race_id)

    async def champion(self, race: Race) -> Runner | None:
        return (await self._stored.champions([race.id])).get(race.id)

    async def days_in_a_row(self, daily: Race) -> int:
        """Counted back from that race's own day, so that a late post still says what was true."""
        return await self._stored.days_in_a_row(daily.place.guild_id, daily.day or 0)

    async def here(self, actor: Actor) -> Race | None:
        return await self._stored.in_channel(actor.channel_id)

    async def of_today(self, guild_id: int) -> Race | None:
        return await self._stored.of_day(guild_id, await self._access.today(guild_id))

    async def live_on(self, guild_id: int) -> list[Race]:
        return await self._stored.live(guild_id)

    def overtime(self, race: Race) -> float:
        """The seconds since its deadline, which are negative before it. A pause stops them."""
        if race.awaits_card:
            return -NIGHT_MINUTES * MINUTE
        if race.paused_at is not None:
            return race.paused_at - race.closes_at
        if not race.kind.has_channel:
            return self._time.calendar() - self._time.deadline(race)
        return self._time.now() - race.closes_at

    def countdown(self, race: Race) -> float | None:
        """Its deadline in Discord's time, or None once that has passed."""
        if race.awaits_card:
            return self._time.calendar() - self.overtime(race)
        return self._time.deadline(race) if self.overtime(race) < 0 else None

    async def paused(self, scope: Scope) -> list[Race]:
        unsettled = await self._stored.unsettled(scope)
        return [race for race, _saved_at in unsettled if race.paused_at is not None]

    async def course(self, race: Race) -> Course:
        if not (course := self._courses.get(race.id)):
            try:
                course = self._courses[race.id] = await self._stored.course(race.id)
            except Undecodable:
                raise Denied(Why.DAMAGED) from None
        return course

    async def best_play(self, guild_id: int, course: Course) -> BestPlay:
        prepared = await self._odds.get(guild_id, course.lobby)
        assert prepared and prepared.best_play
        return prepared.best_play

    async def pause(self, actor: Actor, race_id: int) -> Race:
        actor.require_moderator()
        note = PauseNote(actor.user_id, actor.name, actor.reason)
        async with self.cache.lock(race_id):
            race = await self._load_live(race_id)
            if race.paused_at is not None:
                raise Denied(Why.RACE_PAUSED)
            entry = self._log.entry(actor, Act.RACE_PAUSED, number=race.number)
            paused = replace(race, paused_at=await self._clock_stopped_at(race), pause=note)
            return await self._write(
                paused, self._stored.save_clock(paused, self._time.now(), entry)
            )

    async def resume(self, actor: Actor, race_id: int) -> Race:
        actor.require_moderator()
        async with self.cache.lock(race_id):
            race = await self._load_live(race_id)
            if race.paused_at is None:
                raise Denied(Why.RACE_NOT_PAUSED)
            entry = self._log.entry(actor, Act.RACE_RESUMED, number=race.number)
            return await self._restart(race, race.paused_at, entry)

    async def end(self, actor: Actor, race: Race) -> Race:
        """Ends it with no result. Its host may do that only while nobody has entered."""
        if race.host.user_id != actor.user_id:
            actor.require_moderator()
        entry = self._log.entry(actor, Act.RACE_ENDED, number=race.number)
        ended = await self._stop(race, actor, entry)
        if not ended:
            raise Denied(Why.NO_RACE if actor.moderator else Why.RACE_ENTERED)
        return ended

    async def channel_deleted(self, guild_id: int, channel_id: int) -> None:
        for race in await self._stored.live(guild_id):
            if channel_id in (race.place.channel_id, race.place.parent_id):
                await self._stop(race)

    async def give_time_back(self, race_id: int, since: float) -> None:
        async with self.cache.lock(race_id):
            race = await self.cache.load(race_id)
            if race and race.live and race.paused_at is None:
                await self._restart(race, since)

    async def close_if_due(self, race_id: int) -> Race | None:
        # Read first, so that time spent waiting for a hung database is not taken from the race.
        now = self._time.now()
        async with self.cache.lock(race_id):
            race = await self.cache.reload(race_id)
            if not race or not race.live:
                return race
            if self._time.calendar() >= cut_off(race):
                return await self._close_as_it_stands(race)
            if race.paused_at is not None:
                self.changes.tell(race)
                return race
            if race.awaits_card or (now < race.closes_at and race.kind.has_channel):
                return await self._write(race, self._stored.save_clock(race, now))
            deadline = self._time.deadline(race) - self._time.skew
            if now < closing_time(deadline, await self._stored.last_move(race)):
                self.changes.tell(race)
                return race
            date = self._time.calendar() if race.kind.has_channel else race.closes_at - 1
            return await self._write(race, self._stored.end(race, date))

    async def note_card(self, race_id: int, message_id: int) -> None:
        """A game night's clock starts now, with its first card."""
        async with self.cache.lock(race_id):
            if not (race := await self.cache.reload(race_id)):
                return
            if race.awaits_card:
                since = race.paused_at or self._time.now()
                race = replace(race, closes_at=since + NIGHT_MINUTES * MINUTE)
            self.cache.forget(race_id)
            await self._stored.note_card(replace(race, card_id=message_id))

    async def _close_as_it_stands(self, race: Race) -> Race:
        """A pause that was never lifted kept others from finishing, as ending the race would."""
        paused_by = race.pause.user_id if race.pause else None
        closing = self._stored.end(
            replace(race, final=False), self._time.calendar(), cut_short_by=paused_by
        )
        return await self._write(race, closing)

    async def _require_over_before_night(
        self, actor: Actor, settings: ServerSettings, minutes: int
    ) -> None:
        """A channel has one race at a time, so a member's race could keep game night from
        opening."""
        if settings.game_night and settings.game_night.channel_id == actor.channel_id:
            night = await self._nights.next(actor.guild_id)
            if night and night.starts_at < self._time.calendar() + minutes * MINUTE:
                raise Denied(Why.NIGHT_TO_COME)

    async def _prepare_night(
        self, opener: Actor, settings: ServerSettings, night: Night
    ) -> tuple[Race, Course]:
        """On the server's rules, and its default board if it has chosen one. If no race on those
        would count, it is on a new board with the usual rules."""
        usual = ServerSettings()
        new_board = partial(
            self._boards.of_night, opener.guild_id, night.starts_at, self._chance.new_seed()
        )
        try:
            if settings.board == usual.board and not settings.board_chosen:
                board = await new_board()
            else:
                board = await self._boards.find(opener, settings.board)
            race, course = await self._prepare(opener, board, settings.rules)
            if not race.too_short:
                return race, course
        except BoardError:
            pass
        except Denied as refusal:
            if refusal.why not in (Why.NO_SUCH_BOARD, Why.PAR_TOO_HIGH, Why.TOOK_TOO_LONG):
                raise
        return await self._prepare(opener, await new_board(), usual.rules)

    async def _prepare(self, actor: Actor, board: Board, usual: Rules) -> tuple[Race, Course]:
        assert actor.interaction_id is not None
        course = Course(*await self._boards.set_up(actor.guild_id, board, race_rules(usual)))
        if (par := (await self.best_play(actor.guild_id, course)).par) > MAX_PAR:
            raise Denied(Why.PAR_TOO_HIGH, par=f"{par:.1f}", most=MAX_PAR)
        race = Race(
            id=actor.interaction_id,
            place=Place(actor.guild_id, NO_CHANNEL),
            board_name=board.name,
            par=par,
            seed=self._chance.new_seed(),
            closes_at=0,
            too_short=not is_long_enough(course.forecast),
        )
        return race, course

    async def _store(self, race: Race, course: Course, night: Night | None = None) -> Race:
        try:
            race = await self._stored.open(race, course, self._time.now(), MOST_HOSTED, night)
        finally:
            # A commit that reports a failure may still have landed, so the race needs its timer.
            self.changes.tell(race)
        self._courses[race.id] = course
        self.opened.tell(race)
        return race

    async def _stop(
        self, race: Race, actor: Actor | None = None, entry: LogEntry | None = None
    ) -> Race | None:
        ending = self._stored.end(
            race,
            self._time.calendar(),
            stopped=True,
            cut_short_by=actor.user_id if actor else None,
            if_empty=actor is not None and not actor.moderator,
            entry=entry,
        )
        async with self.cache.lock(race.id):
            ended = await self._write(race, ending)
        return ended if ended.stopped else None

    async def _clock_stopped_at(self, race: Race) -> float:
        """For a pause: now, or earlier if the race is still owed time that an outage took."""
        guild_id = race.place.guild_id
        since = self._scheduler.losing_since(guild_id)
        saves = await self._stored.unsettled(guild_id, self._scheduler.started_at)
        return max([since, *(saved_at for each, saved_at in saves if each.id == race.id)])

    async def _restart(self, race: Race, since: float, entry: LogEntry | None = None) -> Race:
        """Sets its clock going again from where it stood at `since`."""
        now = self._time.now()
        race = replace(race, closes_at=race.closes_at + now - since, paused_at=None, pause=None)
        return await self._write(race, self._stored.save_clock(race, now, entry, restarted=True))

    async def _write(self, race: Race, writing: Awaitable[bool]) -> Race:
        """The database decides, so the race is read back from it."""
        self.cache.forget(race.id)
        try:
            written = await writing
            race = await self.cache.load(race.id) or race
        finally:
            # Even after a failure, as the write may have landed and the race then needs its timer.
            self.changes.tell(race)
        if written and not race.live:
            self.ended.tell(race)
        return race

    async def _load_live(self, race_id: int) -> Race:
        if not (race := await self.cache.load(race_id)) or not race.live:
            raise Denied(Why.NO_RACE)
        return race
