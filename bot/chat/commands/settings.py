"""`/settings`: shows a server's settings, after making any changes that were asked for."""

from collections.abc import Iterator
from typing import Any, Literal

import discord
from discord import app_commands

from bot.chat import permissions
from bot.chat.cards.settings import settings_card
from bot.chat.commands import options
from bot.chat.commands.setup import role_objection
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, Request
from bot.host.denial import Denied, Why
from bot.host.servers import time_zones
from bot.host.servers.game_choices import GameChoices
from bot.text.language import LANGUAGES, N_, _
from storage.model.settings import ServerSettings

_Clearable = Literal[
    "moderator_role", "channels", "log_channel", "rules", "news_channel", "champion_role"
]


async def _time_zones(
    _interaction: discord.Interaction[Any], typed: str
) -> list[app_commands.Choice[str]]:
    zones = time_zones.suggestions(typed)[: options.MAX_CHOICES]
    return [app_commands.Choice(name=zone, value=zone) for zone in zones]


@app_commands.command(description=N_("Show or change this server's settings (Manage Server)"))
@app_commands.default_permissions(manage_guild=True)
@app_commands.describe(
    moderator_role=N_("A role whose members count as moderators"),
    allow_channel=N_("Add a channel to those where games are allowed"),
    disallow_channel=N_("Stop games from being opened in a channel"),
    log_channel=N_("Where moderation is recorded"),
    longest_timer=N_("The longest timer that members may pick, in seconds"),
    language=N_("The language that the bot speaks here"),
    clear=N_("Put a setting back to its default"),
    news_channel=N_("Where the results of each day and week are posted"),
    champion_role=N_("A role that passes to each week's champion"),
    time_zone=N_("The time zone of days, weeks and game night, such as Europe/Paris"),
)
@app_commands.autocomplete(time_zone=_time_zones)
@app_commands.choices(
    language=[app_commands.Choice(name=name, value=code) for code, name in LANGUAGES.items()]
)
@served(private=True)
@options.game_options
async def settings(
    request: Request,
    *,
    moderator_role: discord.Role | None = None,
    allow_channel: options.ChannelOrForum | None = None,
    disallow_channel: options.ChannelOrForum | None = None,
    log_channel: options.Channel | None = None,
    language: str | None = None,
    game: GameChoices,
    longest_timer: app_commands.Range[int, 10, 86_400] | None = None,
    clear: _Clearable | None = None,
    news_channel: options.Channel | None = None,
    champion_role: discord.Role | None = None,
    time_zone: app_commands.Range[str, None, time_zones.MAX_NAME] | None = None,
) -> Answer:
    values = options.given(
        moderator_role=moderator_role and moderator_role.id,
        log_channel=log_channel and log_channel.id,
        news_channel=news_channel and news_channel.id,
        champion_role=champion_role and champion_role.id,
        language=language,
        longest_timer=longest_timer,
    )
    allow, disallow = (place.id if place else None for place in (allow_channel, disallow_channel))
    guild = request.member.guild
    chosen = filter(None, (log_channel, news_channel))
    parents = {place.id: getattr(place, "parent_id", None) for place in chosen}

    def lacks(channel_id: int | None, *, pictures: bool) -> str:
        if not channel_id:
            return ""
        names = permissions.lacking_to_post(
            guild, channel_id, parents.get(channel_id), pictures=pictures
        )
        return ", ".join(_(name) for name in names)

    objection = role_objection(request, champion_role) if champion_role else None
    if names := lacks(values.get("log_channel"), pictures=False):
        objection = Denied(Why.LOG_UNWRITABLE, permissions=names)
    if names := lacks(values.get("news_channel"), pictures=True):
        objection = Denied(Why.NEWS_UNWRITABLE, permissions=names)
    request.settings = new = await request.services.configuration.change(
        request.actor,
        game,
        values,
        allow=allow,
        disallow=disallow,
        time_zone=time_zone,
        clear=clear,
        objection=objection,
    )
    with request.privately():
        lacking = lacks(new.log_channel, pictures=False), lacks(new.news_channel, pictures=True)
        return settings_card(new, list(_warnings(guild, new, *lacking)))


def _warnings(
    guild: discord.Guild, settings: ServerSettings, log_lacks: str, news_lacks: str
) -> Iterator[str]:
    if log_lacks:
        yield _(
            "Entries for the log channel are being lost. It is gone, or I lack these permissions "
            "there: {permissions}.",
            permissions=log_lacks,
        )
    if news_lacks:
        yield _(
            "Posts for the news channel are being lost. It is gone, or I lack these permissions "
            "there: {permissions}.",
            permissions=news_lacks,
        )
    if settings.channels and not any(map(guild.get_channel_or_thread, settings.channels)):
        yield _(
            "I can find none of the channels for games. Use `allow_channel`, or `clear: channels`."
        )
