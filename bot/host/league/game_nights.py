"""A server's weekly game night: an ordinary race with a final, which the bot opens by itself."""

import unicodedata
from dataclasses import replace
from enum import Enum, auto

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.races.closing_times import LATEST_START
from bot.host.races.races import Races
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.owed import TryAgain
from bot.host.servers.access import is_allowed
from bot.host.servers.configuration import Configuration
from bot.host.servers.game_choices import GameChoices
from bot.host.servers.log_entries import Act, Log
from bot.host.servers.settings_cache import SettingsCache
from storage.model.night import Night
from storage.model.owed import Contents
from storage.model.settings import GameNight, ServerSettings
from storage.races.nights import NightStore
from storage.servers import night_plan

MAX_NAME = 60


class Skipped(Enum):
    BOT_AWAY = auto()
    RACE_HERE = auto()
    NOT_ALLOWED = auto()


class GameNights:
    def __init__(
        self,
        stored: NightStore,
        races: Races,
        configuration: Configuration,
        settings: SettingsCache,
        log: Log,
        time: BotTime,
    ) -> None:
        self._stored = stored
        self._races = races
        self._configuration = configuration
        self._settings = settings
        self._log = log
        self._date = time.calendar

    async def schedule(
        self, actor: Actor, night: GameNight | None, objection: Denied | None = None
    ) -> ServerSettings:
        """None stops it. `objection` is as for `Configuration.change`."""
        actor.require_manager()
        if night:
            settings = await self._settings.get(actor.guild_id)
            if not is_allowed(_in_its_channel(actor.guild_id, night), settings):
                raise Denied(Why.NIGHT_NOT_ALLOWED)
            if night.ping_role == actor.guild_id:  # The id of @everyone is the server's.
                raise Denied(Why.NIGHT_PINGS_EVERYONE)
            night = replace(night, name=_tidy(night.name or "") or None)
        return await self._configuration.change(
            actor, GameChoices(), {"game_night": night}, objection=objection
        )

    async def next(self, guild_id: int) -> Night | None:
        return await self._stored.next(guild_id)

    async def earns_points(self, guild_id: int, night: Night) -> bool:
        return await self._stored.earns_points(guild_id, night)

    async def renew_event(self, guild_id: int) -> None:
        """Has the coming night's Discord event made, if it is missing."""
        if await self.next(guild_id):
            await self._stored.owe_event(guild_id, self._date())

    def owed_night(self, contents: Contents) -> Night:
        return night_plan.night_in(contents)

    async def is_coming(self, guild_id: int, night: Night) -> bool:
        """Whether it is still ahead, in a channel that may have games."""
        settings = await self._settings.get(guild_id)
        return (
            self._date() < night.starts_at
            and settings.game_night is not None
            and is_allowed(_in_its_channel(guild_id, settings.game_night), settings)
        )

    async def open(self, guild_id: int, night: Night, race_id: int, title: str) -> Skipped | None:
        """Opens its race, or says why it never will. It is safe to repeat.

        `race_id` must be new, and follow time as the id of an interaction does.
        """
        settings = await self._settings.get(guild_id)
        if not settings.game_night:
            return None
        opener = replace(_in_its_channel(guild_id, settings.game_night), interaction_id=race_id)
        race_here = await self._races.here(opener)
        if not is_allowed(opener, settings):
            why = Skipped.NOT_ALLOWED
        elif self._date() > night.starts_at + LATEST_START:
            why = Skipped.RACE_HERE if race_here else Skipped.BOT_AWAY
        elif race_here:
            raise TryAgain("the channel has a race")
        else:
            try:
                await self._races.open_night(opener, settings, night, title)
            except Denied as refusal:
                raise TryAgain(refusal.why.name) from None
            return None
        return why if await self.skip(guild_id, night) else None

    async def skip(self, guild_id: int, night: Night) -> bool:
        """After a long outage, the next is the first that can still be opened."""
        return await self._stored.skip(guild_id, night, self._date() - LATEST_START)

    async def channel_deleted(self, guild_id: int, channel_id: int) -> None:
        if not await self._stored.next(guild_id):
            return
        night = (await self._settings.get(guild_id)).game_night
        if night and channel_id in (night.channel_id, night.parent_id):
            entry = self._log.failure(guild_id, Act.NIGHT_STOPPED, "")
            await self._settings.change(guild_id, lambda old: replace(old, game_night=None), entry)


def _in_its_channel(guild_id: int, night: GameNight) -> Actor:
    """The bot, which is no member, acting in the night's channel."""
    return Actor(
        user_id=0, guild_id=guild_id, channel_id=night.channel_id, parent_id=night.parent_id
    )


def _tidy(name: str) -> str:
    """One line with no control characters."""
    line = " ".join(name.split())
    return "".join(each for each in line if unicodedata.category(each) != "Cc")[:MAX_NAME]
