"""Writes the results, news and shared runs that the bot owes a server."""

from functools import partial

from bot.chat.cards.leaderboard import season_card, week_card
from bot.chat.cards.race import result_card
from bot.chat.cards.share import shared_card
from bot.chat.posts.poster import Post, Poster
from bot.chat.sending.pace import REQUESTS_A_SECOND
from bot.host.services import Services
from storage.model.owed import Contents, Item, Topic
from storage.model.settings import ServerSettings

# A quarter of the bot's requests, so that midnight's posts leave the rest for games.
NEWS_A_SECOND = REQUESTS_A_SECOND // 4


class Newsroom:
    def __init__(self, services: Services, poster: Poster) -> None:
        self._services = services
        poster.register(Topic.RACE, self._race, awaited=True)
        poster.register(Topic.DAY, self._race)
        poster.register(Topic.WEEK, self._week)
        poster.register(Topic.SEASON, self._season)
        poster.register(Topic.SHARE, self._share, awaited=True, in_order=True)

    async def _race(self, item: Item, _: Contents, settings: ServerSettings) -> Post | None:
        race = await self._services.races.get(item.subject)
        if not race or not (channel_id := race.place.channel_id or settings.news_channel):
            return None
        return Post(channel_id, result_card(race, await self._services.runs.field(race)))

    async def _week(self, item: Item, _: Contents, settings: ServerSettings) -> Post | None:
        if not settings.news_channel:
            return None
        page = await self._services.league.of_week(item.guild_id, item.subject)
        return Post(settings.news_channel, week_card(page, item.subject)) if page.lines else None

    async def _season(self, item: Item, _: Contents, settings: ServerSettings) -> Post | None:
        if not settings.news_channel:
            return None
        page = await self._services.league.of_season(item.guild_id, item.subject)
        return Post(settings.news_channel, season_card(page, item.subject)) if page.lines else None

    async def _share(self, item: Item, contents: Contents, _: ServerSettings) -> Post | None:
        shares = self._services.shares
        progress = await shares.to_post(item.guild_id, contents)
        if not progress or not contents.channel_id:
            return None
        card = shared_card(progress)
        return Post(contents.channel_id, card, if_refused=partial(shares.take_back, progress))
