"""Writes and posts the results and news that the bot owes a server."""

import logging

from bot.chat import markup
from bot.chat.cards.card import Card
from bot.chat.cards.leaderboard import season_card, week_card
from bot.chat.cards.race import result_card
from bot.chat.posts.roles import ServerRoles
from bot.chat.sending.channels import Channels
from bot.chat.sending.pace import REQUESTS_A_SECOND, Pace
from bot.chat.sending.trouble import TROUBLE, explain, is_transient
from bot.host.services import Services
from bot.text.language import speaking
from storage.model.owed import Item, Topic
from storage.model.settings import ServerSettings

log = logging.getLogger(__name__)


# A quarter of the bot's requests, so that midnight's posts leave the rest for games.
NEWS_A_SECOND = REQUESTS_A_SECOND // 4


class Newsroom:
    """`pace` holds back every post but a race's result, for which people are waiting."""

    def __init__(self, services: Services, channels: Channels, pace: Pace) -> None:
        self._pace = pace
        self._services = services
        self._channels = channels
        services.owed.deliver = self._post

    async def _post(self, item: Item, unsure_since: float | None) -> bool:
        settings = await self._services.settings.get(item.guild_id)
        with speaking(settings.language):
            if not (written := await self._write(item, settings)):
                return True
        if item.kind is not Topic.RACE:
            await self._pace.turn()
        try:
            if not unsure_since or await self._channels.surely_lacks(*written, unsure_since):
                await self._channels.post(*written, occasion=":".join(map(str, item)))
            else:
                log.warning("Left out a post that may have landed already: %s", item)
        except TROUBLE as trouble:
            log.warning("Could not post in channel %s: %s", written[0], explain(trouble))
            return item.kind is Topic.ROLE or not is_transient(trouble)
        return True

    async def _write(self, item: Item, settings: ServerSettings) -> tuple[int, Card] | None:
        """The channel and its post, if there is any."""
        guild_id, kind, subject = item
        league, news = self._services.league, settings.news_channel
        if kind in (Topic.RACE, Topic.DAY):
            return await self._race(item, settings)
        if kind is Topic.ROLE:
            return await self._pass_role_on(item, settings)
        if not news:
            return None
        page = await (league.of_week if kind is Topic.WEEK else league.of_season)(guild_id, subject)
        card = week_card if kind is Topic.WEEK else season_card
        return (news, card(page, subject)) if page.lines else None

    async def _pass_role_on(self, item: Item, settings: ServerSettings) -> tuple[int, Card] | None:
        """Give the champion's role to the week's champions.

        Returns a post for the log channel only if something failed.
        """
        if not (guild := self._channels.guild(item.guild_id)):
            return None
        roles = ServerRoles(guild, self._channels)
        await self._services.champion_role.pass_on(guild.id, item.subject, roles)
        if roles.failures and settings.log_channel:
            return settings.log_channel, Card(markup.fit(roles.failures, markup.CONTENT_LIMIT))
        return None

    async def _race(self, item: Item, settings: ServerSettings) -> tuple[int, Card] | None:
        race = await self._services.races.get(item.subject)
        if not race or not (channel_id := race.place.channel_id or settings.news_channel):
            return None
        return channel_id, result_card(race, await self._services.runs.field(race))
