"""Words and posts what the bot owes a server."""

import logging

from bot.chat.cards.card import Card
from bot.chat.cards.race import result_card
from bot.chat.live.channels import Channels
from bot.chat.trouble import TROUBLE, explain, is_transient
from bot.host.services import Services
from bot.text.language import speaking
from storage.model.news import Item
from storage.model.settings import ServerSettings

log = logging.getLogger(__name__)


class Newsroom:
    def __init__(self, services: Services, channels: Channels) -> None:
        self._services = services
        self._channels = channels
        services.news.post = self._post

    async def _post(self, item: Item) -> bool:
        settings = await self._services.settings.get(item.guild_id)
        with speaking(settings.language):
            if not (written := await self._race(item, settings)):
                return True
        try:
            await self._channels.post(*written, occasion=":".join(map(str, item)))
        except TROUBLE as trouble:
            log.warning("Could not post in channel %s: %s", written[0], explain(trouble))
            return not is_transient(trouble)
        return True

    async def _race(self, item: Item, settings: ServerSettings) -> tuple[int, Card] | None:
        race = await self._services.races.get(item.subject)
        if not race or not (channel_id := race.place.channel_id or settings.news_channel):
            return None
        return channel_id, result_card(race, await self._services.runs.field(race))
