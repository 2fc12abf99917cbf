"""Closes each race on time, has its result posted, and opens its final."""

from collections.abc import Callable

from bot.host.games.game_deadlines import ALARMS_A_SECOND
from bot.host.races.finals import Finals
from bot.host.races.races import Races
from bot.host.runtime.alarms import Alarm, Alarms, Reach
from bot.host.runtime.owed import News
from bot.host.runtime.tasks import Tasks
from storage.model.owed import Item, Kind
from storage.model.race import Race
from storage.model.scope import Scope
from storage.races.races import RaceStore

# A quiet race notes this often that the bot is alive, which bounds what a crash gives back.
_SIGN_OF_LIFE = 30
# Every server's day ends at once, so the closings are spread over this many seconds.
_DAILY_SPREAD = 600


class RaceTimers(Alarms[int]):
    def __init__(
        self,
        races: Races,
        stored: RaceStore,
        finals: Finals,
        news: News,
        tasks: Tasks,
        now: Callable[[], float],
        share: float,
    ) -> None:
        super().__init__(tasks, now, ALARMS_A_SECOND, 1 / share)
        self._races = races
        self._stored = stored
        self._finals = finals
        self._news = news
        races.changes.subscribe(self._follow)

    async def take_up(self, scope: Scope, heard_at: float) -> None:
        for race, saved_at in await self._stored.unsettled(scope):
            if race.live and not race.day:
                await self._races.give_time_back(race.id, max(heard_at, saved_at))
            else:
                self._arm(Alarm(self._due_at(race), race.place.guild_id, race.id))

    def _follow(self, race: Race) -> None:
        if race.live and race.paused_at is None:
            self._arm(Alarm(self._due_at(race), race.place.guild_id, race.id))
        else:
            self._armed.pop(race.id, None)

    def _due_at(self, race: Race) -> float:
        if race.day:
            return race.closes_at + (race.place.guild_id >> 22) % _DAILY_SPREAD
        return min(race.closes_at, self._now() + _SIGN_OF_LIFE)

    async def _do_what_is_due(self, alarm: Alarm[int], _reach: Reach) -> None:
        race = await self._races.close_if_due(alarm.key)
        if race is None or race.live:
            return
        guild_id = race.place.guild_id
        if race.day:
            await self._news.look_at(guild_id)
            return
        # A channel is waiting, so its result goes ahead of other news, and before its final.
        posted = await self._news.post_now(Item(guild_id, Kind.RACE, race.id))
        if race.holds:
            if posted:
                await self._finals.open(race)
            else:
                self._retry(guild_id, race.id)
