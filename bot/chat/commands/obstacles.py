"""What is stopping a server's league. It is worked out when asked, so it is never out of date."""

from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import replace

import discord

from bot.chat import markup, permissions
from bot.chat.cards.refusal import refusal_card
from bot.chat.requests.request import Request
from bot.chat.sending.trouble import TROUBLE
from bot.host.runtime.owed import TryAgain
from bot.host.servers.access import is_allowed
from bot.text.language import _


async def lacking_in(request: Request, channel_id: int | None, *, pictures: bool) -> str:
    """The permissions that the bot lacks for posting there, in words. Empty if it lacks none."""
    if not channel_id:
        return ""
    guild = request.member.guild
    place: object = guild.get_channel_or_thread(channel_id)
    if place is None and guild.me:
        with suppress(*TROUBLE):  # An archived thread is not cached.
            place = await request.ask_discord(guild.fetch_channel(channel_id))
    thread = place if isinstance(place, discord.Thread) else None
    parent_id = thread.parent_id if thread else None
    names = permissions.lacking_to_post(guild, channel_id, parent_id, pictures=pictures)
    if thread and thread.locked and not names:
        names = permissions.lacking(thread.permissions_for(guild.me), ["manage_threads"])
    return ", ".join(map(_, names))


async def to_the_league(request: Request) -> list[str]:
    checks = (_to_channels, to_game_night, to_the_role)
    return [warning for check in checks async for warning in check(request)]


async def _to_channels(request: Request) -> AsyncIterator[str]:
    guild, settings = request.member.guild, request.settings
    if names := await lacking_in(request, settings.log_channel, pictures=False):
        yield _(
            "Entries for the log channel are being lost. It is gone, or I lack these permissions "
            "there: {permissions}.",
            permissions=names,
        )
    if names := await lacking_in(request, settings.news_channel, pictures=True):
        yield _(
            "Posts for the news channel are being lost. It is gone, or I lack these permissions "
            "there: {permissions}.",
            permissions=names,
        )
    if settings.channels and not any(map(guild.get_channel_or_thread, settings.channels)):
        yield _(
            "I can find none of the channels for games. Use `allow_channel`, or `clear: channels`."
        )


async def to_game_night(request: Request) -> AsyncIterator[str]:
    if not (night := request.settings.game_night):
        return
    channel = markup.channel(night.channel_id)
    there = replace(request.actor, channel_id=night.channel_id, parent_id=night.parent_id)
    if names := await lacking_in(request, night.channel_id, pictures=True):
        yield _(
            "Game night will be skipped, as I lack these permissions in {channel}: {permissions}.",
            channel=channel,
            permissions=names,
        )
    if not is_allowed(there, request.settings):
        yield _(
            "Game night will be skipped, as games are not allowed in {channel}.", channel=channel
        )


async def to_the_role(request: Request) -> AsyncIterator[str]:
    guild, champion_role = request.member.guild, request.services.champion_role
    try:
        if no := await champion_role.objection(guild.id):
            yield _("I cannot give the champion's role.") + f" {refusal_card(no).content}"
        elif champion := await champion_role.champion_without_it(guild.id):
            yield _(
                "{player} should have the champion's role, but has not. Discord refuses it if the "
                "server requires two-factor authentication and the bot's owner has none.",
                player=markup.user(champion),
            )
    except TryAgain:
        yield _("I could not check the champion's role just now.")
