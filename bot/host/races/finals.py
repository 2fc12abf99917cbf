"""Opens a race's final: an ordinary game, with its seats kept for the best six finishers."""

import logging

from bot.host.denial import CHANNEL_IS_TAKEN, Denied, Why
from bot.host.games.live_games import Games
from bot.host.races.races import Races
from bot.host.runtime.bot_time import MINUTE, BotTime
from bot.host.servers.access import Access
from engine.rules import MAX_PLAYERS
from storage.model.clock import Clock, LobbyClock
from storage.model.match import Match
from storage.model.race import Race
from storage.store import Store

log = logging.getLogger(__name__)

# A crowd is watching, so the turns are short.
FINAL_TIMER = 20
# Game night's race opens even if the channel has a game, so its final may have to wait. An
# outage can delay it too. After this long its players will have gone.
LONGEST_WAIT = 30 * MINUTE


class Finals:
    def __init__(
        self, store: Store, races: Races, games: Games, access: Access, time: BotTime
    ) -> None:
        self._store = store
        self._races = races
        self._games = games
        self._access = access
        self._now = time.now
        self._date = time.calendar

    async def open(self, race: Race) -> bool:
        """Returns False if it has to wait for the channel's game.

        The race keeps other games out of its channel until the transaction that opens this.
        """
        finalists = {}
        for placing in (await self._store.runs.field(race, MAX_PLAYERS)).leaders:
            user_id, name = placing.runner
            if (
                placing.finished
                and user_id
                and not await self._access.is_banned(race.place.guild_id, user_id)
            ):
                finalists[user_id] = name
        if finalists and self._date() >= (race.ended_at or 0) + LONGEST_WAIT:
            await self._store.races.give_up_final(race, next(iter(finalists)))
            return True
        try:
            if finalists:
                await self._games.open_final(await self._match(race), finalists)
                return True
        except Denied as refusal:
            if refusal.why is Why.BANNED:
                raise  # A finalist was banned just now. The next try leaves them out.
            if refusal.why in CHANNEL_IS_TAKEN:
                return False
            log.warning("Race %s can have no final: %s", race.id, refusal.why.name)
        await self._store.races.release_channel(race.id)
        return True

    async def _match(self, race: Race) -> Match:
        course = await self._races.course(race)
        return Match(
            id=race.id,
            place=race.place,
            game=course.lobby,
            forecast=course.forecast,
            clock=Clock(LobbyClock(self._now()), FINAL_TIMER),
            final_of=race.number,
            title=race.title,
            may_rank=race.counted and not race.restored,
        )
