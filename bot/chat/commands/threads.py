"""Opens a public thread for a game."""

from typing import Final

import discord

from bot.chat import permissions
from bot.chat.requests.request import Request
from bot.chat.sending.trouble import TROUBLE
from bot.host.denial import Denied, Why
from bot.host.games.lobbies import OpenThread
from bot.text.language import _

_A_WEEK: Final = 10080  # In minutes, the longest that a quiet thread stays listed.


def opener_if_possible(request: Request) -> OpenThread | None:
    try:
        return opener(request)
    except Denied:
        return None


def opener(request: Request) -> OpenThread:
    interaction, channel = request.interaction, request.interaction.channel
    if not isinstance(channel, discord.TextChannel):
        raise Denied(Why.NO_THREAD_HERE)
    for why, granted, needed in (
        (Why.MEMBER_LACKS_FOR_THREAD, interaction.permissions, permissions.MEMBER_FOR_A_THREAD),
        (Why.BOT_LACKS_FOR_THREAD, interaction.app_permissions, permissions.BOT_FOR_A_THREAD),
    ):
        if lacking := permissions.lacking(granted, needed):
            with request.privately():
                raise Denied(why, permissions=", ".join(_(name) for name in lacking))

    async def open_thread() -> int:
        name = f"{_('Snakes and Ladders')} · {request.actor.name}"
        kind = discord.ChannelType["news_thread" if channel.is_news() else "public_thread"]
        opening = channel.create_thread(name=name, type=kind, auto_archive_duration=_A_WEEK)
        try:
            return (await request.ask_discord(opening)).id
        except TROUBLE:
            raise Denied(Why.THREAD_REFUSED) from None

    return open_thread
