"""A channel can hold a game and a race at once. This decides which of them a command means."""

from bot.host.actor import Actor
from bot.host.games.live_games import Games
from bot.host.races.races import Races
from bot.host.reader import Reader, reader
from bot.host.runtime.bot_time import BotTime
from bot.host.servers.access import Access


class InPlay:
    def __init__(self, games: Games, races: Races, access: Access, time: BotTime) -> None:
        self._games = games
        self._races = races
        self._access = access
        self._now = time.now

    async def reader(self, actor: Actor) -> Reader:
        banned = await self._access.is_banned(actor.guild_id, actor.user_id)
        allowed = await self._access.is_allowed_here(actor)
        match, race = await self._games.find(actor), await self._races.here(actor)
        return reader(actor, match, race, self._now(), banned, allowed)
