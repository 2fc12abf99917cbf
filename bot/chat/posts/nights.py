"""Announces each game night, opens it, and keeps the server's Discord event in step with it."""

import logging
import secrets
from datetime import UTC, datetime, timedelta

import discord

from bot.chat import markup, permissions
from bot.chat.cards import night as cards
from bot.chat.posts.poster import Post, discords_answer, require_lasting
from bot.chat.sending.channels import Channels
from bot.chat.sending.trouble import TROUBLE, explain
from bot.host.league.game_nights import Skipped
from bot.host.runtime.owed import TryAgain
from bot.host.services import Services
from bot.text.language import _, speaking
from storage.model.log_entry import Act, LogEntry
from storage.model.match import Place
from storage.model.night import Night
from storage.model.owed import Contents, Item
from storage.model.settings import GameNight, ServerSettings

log = logging.getLogger(__name__)

_EVENT_LENGTH = timedelta(minutes=30)
# The low bits of one of Discord's ids tell apart those that were made in the same millisecond.
_LOW_BITS = 22


class Nights:
    def __init__(self, services: Services, channels: Channels) -> None:
        self._services = services
        self._nights = services.game_nights
        self._channels = channels

    async def notice(self, item: Item, owed: Contents, settings: ServerSettings) -> Post | None:
        schedule, night = settings.game_night, self._nights.owed_night(owed)
        if not schedule or not await self._nights.is_coming(item.guild_id, night):
            return None
        earns_points = await self._nights.earns_points(item.guild_id, night)
        return Post(schedule.channel_id, cards.notice_card(schedule, night, earns_points))

    async def no_night(self, item: Item, _owed: Contents, _: ServerSettings) -> Post | None:
        race = await self._services.races.get(item.subject)
        if not race or not race.title:
            return None
        following = await self._nights.next(item.guild_id)
        return Post(
            race.place.channel_id, cards.skipped_card(race.title, Skipped.BOT_AWAY, following)
        )

    async def no_final(self, item: Item, _owed: Contents, _: ServerSettings) -> Post | None:
        race = await self._services.races.get(item.subject)
        if not race or not (champion := await self._services.races.champion(race)):
            return None
        return Post(race.place.channel_id, cards.no_final_card(race, champion))

    async def open(self, item: Item, owed: Contents) -> list[LogEntry]:
        guild_id, night = item.guild_id, self._nights.owed_night(owed)
        settings = await self._services.settings.get(guild_id)
        if not (schedule := settings.game_night):
            return []
        with speaking(settings.language):
            try:
                cause = await self._why_not_here(guild_id, schedule)
                if not cause:
                    await self._open_or_say_why_not(guild_id, schedule, night)
                    return []
            except TROUBLE as trouble:
                require_lasting(trouble)
                cause = discords_answer(trouble)
        if not await self._nights.skip(guild_id, night):
            return []
        failure = self._services.log.failure
        return [failure(guild_id, Act.NIGHT_SKIPPED, cause, channel_id=schedule.channel_id)]

    async def _why_not_here(self, guild_id: int, schedule: GameNight) -> str | None:
        """A race that nobody could see is not opened."""
        if not self._channels.knows(schedule.channel_id):
            # It is an archived thread, or else it is hidden or deleted, and this raises.
            await self._channels.is_private(Place(guild_id, schedule.channel_id))
        lacking = permissions.lacking_to_post(
            self._guild(guild_id), schedule.channel_id, schedule.parent_id, pictures=True
        )
        if lacking:
            return _("I need these permissions there: {names}.", names=", ".join(map(_, lacking)))
        return None

    async def _open_or_say_why_not(self, guild_id: int, schedule: GameNight, night: Night) -> None:
        race_id = discord.utils.time_snowflake(self._now()) + secrets.randbits(_LOW_BITS)
        title = cards.night_title(schedule, night)
        if why := await self._nights.open(guild_id, night, race_id, title):
            card = cards.skipped_card(title, why, await self._nights.next(guild_id))
            await self._channels.post(
                Place(guild_id, schedule.channel_id), card, f"{guild_id}:skipped:{night}"
            )

    async def update_event(self, item: Item, _owed: Contents) -> list[LogEntry]:
        """Discord is asked which events there are, so that a repeat makes no second one."""
        guild = self._guild(item.guild_id)
        if not guild.me.guild_permissions.create_events:
            return []
        settings = await self._services.settings.get(guild.id)
        with speaking(settings.language):
            try:
                await self._keep_one_event(guild, settings.game_night)
            except TROUBLE as trouble:
                require_lasting(trouble)
                log.warning("Could not update the event of %s: %s", guild.id, explain(trouble))
                cause = discords_answer(trouble)
                return [self._services.log.failure(guild.id, Act.NO_NIGHT_EVENT, cause)]
        return []

    async def _keep_one_event(self, guild: discord.Guild, schedule: GameNight | None) -> None:
        night, wanted = await self._nights.next(guild.id), None
        if schedule and night and night.starts_at > self._now().timestamp():
            start = datetime.fromtimestamp(night.starts_at, UTC)
            wanted = cards.night_name(schedule), start, markup.link(guild.id, schedule.channel_id)
        for event in await self._channels.events(guild):
            # One that has started ends by itself.
            if event.creator_id != guild.me.id or event.start_time <= self._now():
                continue
            if (event.name, event.start_time, event.location) == wanted:
                wanted = None
            else:
                await self._channels.delete_event(event)
        if wanted:
            name, start, location = wanted
            await self._channels.create_event(
                guild, name, cards.what_it_is(), location, start, start + _EVENT_LENGTH
            )

    def _guild(self, guild_id: int) -> discord.Guild:
        guild = self._channels.guild(guild_id)
        if not guild or not guild.me:
            raise TryAgain("the server is not loaded")
        return guild

    def _now(self) -> datetime:
        return datetime.fromtimestamp(self._services.time.calendar(), UTC)
