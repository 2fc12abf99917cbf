"""`/settings`: shows a server's settings, after making any changes that were asked for."""

from typing import Literal

import discord
from discord import app_commands

from bot.chat import markup
from bot.chat.cards.card import Card, embed
from bot.chat.commands import options
from bot.chat.requests.dispatcher import served
from bot.chat.requests.request import Answer, Request
from bot.host.choices import GameChoices
from bot.text.language import ENGLISH, LANGUAGES, N_, _
from bot.text.rules import rules_lines, timer_line
from storage.model.settings import ServerSettings

_Clearable = Literal["moderator_role", "channels", "log_channel", "rules"]


@app_commands.command(description=N_("Show or change this server's settings (Manage Server)"))
@app_commands.default_permissions(manage_guild=True)
@app_commands.describe(
    moderator_role=N_("A role whose members count as moderators"),
    allow_channel=N_("Add a channel to those where games are allowed"),
    disallow_channel=N_("Take a channel off the list of those where games are allowed"),
    log_channel=N_("Where moderation is recorded"),
    longest_timer=N_("The longest timer that members may pick, in seconds"),
    language=N_("The language that the bot speaks here"),
    clear=N_("Put a setting back to its default"),
)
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
) -> Answer:
    values = options.given(
        moderator_role=moderator_role and moderator_role.id,
        log_channel=log_channel and log_channel.id,
        language=language,
        longest_timer=longest_timer,
    )
    allow, disallow = (place.id if place else None for place in (allow_channel, disallow_channel))
    new = await request.services.configuration.change(
        request.actor, game, values, allow=allow, disallow=disallow, clear=clear
    )
    request.settings = new
    with request.privately():
        return _card(new)


def _card(settings: ServerSettings) -> Card:
    role, log_channel = settings.moderator_role, settings.log_channel
    language = [LANGUAGES.get(settings.language, settings.language)]
    if settings.language != ENGLISH:
        language.append(_("Model-translated"))
    usual = [
        _("Board: {board}", board=markup.plain(settings.board)),
        *rules_lines(settings.rules),
        _("Seats: {seats}", seats=settings.rules.max_players),
        timer_line(settings.timer),
    ]
    fields = [
        (_("Moderator role"), [f"<@&{role}>" if role else _("None")]),
        (_("Log channel"), [markup.channel(log_channel) if log_channel else _("None")]),
        (_("Language"), language),
        (_("Channels for games"), list(map(markup.channel, settings.channels)) or [_("All")]),
        (_("Default rules"), usual),
        (_("Longest timer for members"), [timer_line(settings.longest_timer)]),
    ]
    damaged = _(
        "These settings were damaged, and stand at their defaults: {names}. Set them again, or "
        "make any change to accept that.",
        names=", ".join(f"`{name}`" for name in settings.damaged),
    )
    lines = [f"⚠️ {damaged}"] if settings.damaged else []
    return Card(embed=embed("⚙️ " + _("Settings"), lines, fields))
