"""Closes each race on time, has its result posted, and opens its final."""

from bot.host.races.closing_times import cut_off
from bot.host.races.finals import Finals
from bot.host.races.races import Races
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.owed import Owed
from bot.host.runtime.scheduler import Kind, Priority, Reach, Scheduler, Timer
from storage.model.owed import Item, Topic
from storage.model.race import DAILY, NIGHT, Race
from storage.model.scope import Scope
from storage.races.races import RaceStore

# A running race saves the time this often. After a crash, its clock goes on from the last save.
_SAVE_EVERY = 30
# The bot's own clock stands still while its computer sleeps, so a long wait could end late.
_LOOK_AT_THE_DATE_EVERY = 3600
_LOOK_IN_OVERTIME_EVERY = 2


class RaceDeadlines:
    """A timer's key is its race's id."""

    def __init__(
        self,
        races: Races,
        stored: RaceStore,
        finals: Finals,
        owed: Owed,
        scheduler: Scheduler,
        time: BotTime,
    ) -> None:
        self._races = races
        self._stored = stored
        self._finals = finals
        self._owed = owed
        self._scheduler = scheduler
        self._now = time.now
        self._date = time.calendar
        self._in_channel = Kind("race", Priority.PEOPLE_WAIT, self._do_what_is_due)
        # A daily stops taking runners and picks by itself, so writing its result can wait.
        self._daily = Kind("daily race", Priority.HOUSEKEEPING, self._do_what_is_due)
        self._looking = Kind("daily races", Priority.PEOPLE_WAIT, self._look)
        scheduler.fill_from(self._take_up)
        races.changes.subscribe(self._follow)

    def follow_calendar(self, guild_id: int) -> None:
        """A change of the server's time zone moves the end of its daily race."""
        self._scheduler.set(Timer(self._looking, guild_id, None), self._now())

    async def _look(self, timer: Timer, _reach: Reach) -> None:
        for race in await self._stored.live(timer.guild_id):
            if race.kind is DAILY:
                async with self._races.cache.writing(race.id):
                    self._set_timer(race)

    async def _take_up(self, scope: Scope, heard_at: float) -> None:
        # A pick shows how long the last run lived. One in this run proves nothing, as it may have
        # been made while the clock was stopped.
        for race, saved_at in await self._stored.unsettled(scope, self._scheduler.started_at):
            if race.paused_at is not None:
                self._set_timer(race)
            elif race.live and race.kind.has_channel:
                # Its own server may have been away for longer than the whole scope.
                since = min(heard_at, self._scheduler.losing_since(race.place.guild_id))
                await self._races.give_time_back(race.id, max(since, saved_at))
            elif self._races.overtime(race) < 0 and race.live:
                self._set_timer(race)
            else:
                self._scheduler.set(self._timer(race), self._now())

    def _follow(self, race: Race) -> None:
        if race.live:
            self._set_timer(race)
        else:
            self._scheduler.cancel(self._timer(race))

    def _set_timer(self, race: Race) -> None:
        until_cut_off = cut_off(race) - self._date()
        if race.paused_at is not None:
            # An earlier timer stays, as the pause's save may have failed. It looks when it rings.
            if race.kind is NIGHT:
                self._scheduler.set_no_later(self._timer(race), self._now() + until_cut_off)
            return
        left = -self._races.overtime(race)
        longest = _SAVE_EVERY if race.kind.has_channel else _LOOK_AT_THE_DATE_EVERY
        wait = min(left, longest) if left > 0 else _LOOK_IN_OVERTIME_EVERY
        self._scheduler.set(self._timer(race), self._now() + min(wait, until_cut_off))

    def _timer(self, race: Race) -> Timer:
        kind = self._in_channel if race.kind.has_channel else self._daily
        return Timer(kind, race.place.guild_id, race.id)

    async def _do_what_is_due(self, timer: Timer, _reach: Reach) -> None:
        race = await self._races.close_if_due(timer.key)
        if race is None or race.live or not race.kind.has_channel:
            return
        # The result must be in the channel before the final's lobby is.
        posted = await self._owed.do_now(Item(timer.guild_id, Topic.RACE, race.id))
        if race.holds and not (posted and await self._finals.open(race)):
            self._scheduler.retry(timer)
