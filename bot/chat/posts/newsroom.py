"""Writes the hello, results, news and shared runs that the bot owes a server."""

from collections.abc import Sequence
from functools import partial

import discord

from bot.chat import permissions
from bot.chat.cards import news
from bot.chat.cards.card import Card
from bot.chat.cards.day import day_card
from bot.chat.cards.race import result_card
from bot.chat.cards.setup import hello_card
from bot.chat.cards.share import shared_card
from bot.chat.posts.members import Members
from bot.chat.posts.poster import Post
from bot.host.denial import Denied
from bot.host.games.pictures import leaders_of
from bot.host.services import Services
from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from engine.run import Turn
from storage.model.owed import Contents, Item, Topic
from storage.model.race import Field, Race
from storage.model.settings import ServerSettings


class Newsroom:
    def __init__(self, services: Services, members: Members) -> None:
        self._services = services
        self._members = members

    async def hello(self, item: Item, _: Contents, _settings: ServerSettings) -> Post | None:
        channel = _where_to_greet(self._members.server(item.guild_id))
        return Post(channel.id, hello_card()) if channel else None

    async def race(self, item: Item, _: Contents, settings: ServerSettings) -> Post | None:
        race = await self._services.races.get(item.subject)
        if not race or not (channel_id := race.place.channel_id or settings.news_channel):
            return None
        field = await self._services.runs.field(race)
        return Post(channel_id, await self._with_winner(result_card(race, field), race, field))

    async def day(self, item: Item, _: Contents, settings: ServerSettings) -> Post | None:
        services = self._services
        if not settings.news_channel or not (race := await services.races.get(item.subject)):
            return None
        report = await services.day_reports.of(race, services.time.calendar())
        best = report.best.user_id if report.best else None
        if best and not await self._members.has(item.guild_id, best):
            best = None
        if report.headline and (named := report.headline.member.user_id):
            is_here = await self._members.has(item.guild_id, named)
            report = report if is_here else report._replace(headline=None)
        streak = await services.races.days_in_a_row(race)
        field = await services.runs.field(race)
        board = await self._path(race, report.path, best) if report.path else None
        return Post(settings.news_channel, day_card(race, field, report, streak, best, board))

    async def _path(self, race: Race, path: Sequence[Turn], user_id: int | None) -> bytes | None:
        """None if the board cannot be read or painted. The post is worth making without it."""
        try:
            lobby = (await self._services.races.course(race)).lobby
            return await self._services.pictures.of_path(race.place.guild_id, lobby, path, user_id)
        except Denied:
            return None

    async def _with_winner(self, card: Card, race: Race, field: Field) -> Card:
        # A lone finisher has won nothing, unless that makes them the champion of a final.
        if not race.winner or race.voided or (field.finished < MIN_PLAYERS and not race.final):
            return card
        tokens = range(min(len(field.leaders), MAX_PLAYERS))
        pictures = self._services.pictures
        podium = await pictures.podium(race.place.guild_id, tokens, leaders_of(field))
        return news.with_winner(card, podium)

    async def period(self, item: Item, _: Contents, settings: ServerSettings) -> Post | None:
        crowning = self._services.crowning
        if not settings.news_channel:
            # The champion is still needed, for the list of past champions.
            await crowning.champion(item, self._members.has)
            return None
        if not (table := await crowning.final_table(item, self._members.has)):
            return None
        places = news.podium_places(table)
        podium = await self._services.pictures.podium(item.guild_id, list(places), places)
        card = news.period_card(item, table, podium)
        if item.kind is Topic.WEEK and await self._services.champion_role.objection(item.guild_id):
            card = news.without_the_role(card)
        return Post(settings.news_channel, card)

    async def share(self, item: Item, contents: Contents, _: ServerSettings) -> Post | None:
        shares = self._services.shares
        progress = await shares.to_post(item.guild_id, contents)
        if not progress or not contents.channel_id:
            return None
        card = shared_card(progress)
        return Post(contents.channel_id, card, if_refused=partial(shares.take_back, progress))


def _where_to_greet(guild: discord.Guild) -> discord.TextChannel | None:
    """The system channel, or else the first where everyone may write, or else the first of all.

    The rules and announcements are left alone.
    """
    possible = [
        channel
        for channel in guild.text_channels
        if not channel.is_news()
        and channel != guild.rules_channel
        and not permissions.lacking_to_post(guild, channel.id, None, pictures=True)
    ]
    if guild.system_channel in possible:
        return guild.system_channel
    common = [each for each in possible if each.permissions_for(guild.default_role).send_messages]
    return next(iter(common or possible), None)
