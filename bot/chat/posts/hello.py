"""Says hello to a server that has added the bot, in a channel where it may."""

import discord

from bot.chat import permissions
from bot.chat.cards.setup import hello_card
from bot.chat.posts.poster import Post, Poster
from bot.chat.sending.channels import Channels
from bot.host.runtime.owed import TryAgain
from bot.host.runtime.scheduler import Priority
from storage.model.owed import Contents, Item, Topic
from storage.model.settings import ServerSettings


class Hello:
    def __init__(self, channels: Channels, poster: Poster) -> None:
        self._channels = channels
        poster.register(Topic.HELLO, self._write, Priority.TIMELY)

    async def _write(self, item: Item, _: Contents, _settings: ServerSettings) -> Post | None:
        guild = self._channels.guild(item.guild_id)
        if not guild or guild.unavailable:
            raise TryAgain("the server is unavailable")
        channel = _where_to_greet(guild)
        return Post(channel.id, hello_card()) if channel else None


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
