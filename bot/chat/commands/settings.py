"""`/settings`: shows a server's settings, after making any changes that were asked for."""

from dataclasses import replace
from typing import Any, Literal

import discord
from discord import app_commands

from bot.chat.cards.settings import settings_card
from bot.chat.commands import obstacles, options
from bot.chat.posts import roles
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, Request
from bot.host.denial import Denied, Why
from bot.host.league.champion_role import objection_to
from bot.host.servers import time_zones
from bot.host.servers.game_choices import GameChoices
from bot.text.language import LANGUAGES, N_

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
    guild, objection = request.member.guild, None
    request.actor.require_manager()
    if champion_role:
        facts = roles.role_facts(guild, champion_role.id, request.member)
        objection = objection_to(facts, request.settings.made_role)
    if names := await obstacles.lacking_in(request, values.get("log_channel"), pictures=False):
        objection = Denied(Why.LOG_UNWRITABLE, permissions=names)
    if names := await obstacles.lacking_in(request, values.get("news_channel"), pictures=True):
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
    if not request.bot_is_absent and not guild.get_role(new.champion_role or 0):
        new = replace(new, champion_role=None)
    request.give_up_place()
    with request.privately():
        return settings_card(new, await obstacles.to_the_league(request))
