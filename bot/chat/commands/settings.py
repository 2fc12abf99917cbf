"""`/settings`: shows a server's settings, after making any changes that were asked for."""

import asyncio
from dataclasses import replace
from typing import Literal

import discord
from discord import app_commands

from bot.chat import markup
from bot.chat.cards.card import Card, embed
from bot.chat.commands import options
from bot.chat.reception import served
from bot.chat.visit import Visit
from bot.host.denial import Denied, Why
from bot.host.lobbies import check_timer
from bot.text.language import ENGLISH, LANGUAGES, N_, _, speaking
from bot.text.rules import rules_lines, timer_line
from engine import new_game
from storage.model.settings import ServerSettings

MAX_CHANNELS = 40

_Clearable = Literal["moderator_role", "channels", "log_channel", "rules"]


@app_commands.command(description=N_("Show or change this server's settings (Manage Server)"))
@app_commands.default_permissions(manage_guild=True)
@options.describe_rules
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
@app_commands.autocomplete(board=options.any_board)
@served(private=True)
async def settings(
    visit: Visit,
    moderator_role: discord.Role | None = None,
    allow_channel: options.ChannelOrForum | None = None,
    disallow_channel: options.ChannelOrForum | None = None,
    log_channel: options.Channel | None = None,
    language: str | None = None,
    board: options.BoardName | None = None,
    dice: options.DiceName | None = None,
    finish: options.FinishName | None = None,
    bonus: bool | None = None,
    max_players: options.Players | None = None,
    six_to_start: bool | None = None,
    bump: bool | None = None,
    power_ups: bool | None = None,
    timer: options.Seconds | None = None,
    longest_timer: app_commands.Range[int, 10, 86_400] | None = None,
    clear: _Clearable | None = None,
) -> None:
    visit.require_manager()
    check_timer(timer or 0)
    rules = options.given(
        dice=dice,
        finish=finish,
        bonus=bonus,
        max_players=max_players,
        six_to_start=six_to_start,
        bump=bump,
        power_ups=power_ups,
    )
    changes = options.given(
        moderator_role=moderator_role and moderator_role.id,
        log_channel=log_channel and log_channel.id,
        language=language,
        board=board and (await visit.host.shelf.find(visit.actor, board)).name,
        timer=timer,
        longest_timer=longest_timer,
    )

    def change(old: ServerSettings) -> ServerSettings:
        old = _cleared(old, clear)
        channels = {*old.channels, *([allow_channel.id] if allow_channel else [])}
        channels -= {disallow_channel.id} if disallow_channel else set()
        if len(channels) > MAX_CHANNELS:
            raise Denied(Why.TOO_MANY_CHANNELS, most=MAX_CHANNELS)
        new_rules = options.rules_with(old.rules, **rules)
        return replace(old, **changes, rules=new_rules, channels=tuple(sorted(channels)))

    new = change(visit.settings)
    if rules or board:
        await asyncio.to_thread(
            new_game, await visit.host.shelf.find(visit.actor, new.board), new.rules
        )
    if new != visit.settings:
        new = await visit.host.settings.change(visit.guild_id, change)
    with speaking(new.language):
        await visit.reply.send(_card(new), private=True)


def _cleared(old: ServerSettings, name: str | None) -> ServerSettings:
    names = ("rules", "board", "timer") if name == "rules" else (name,) if name else ()
    return replace(old, **{name: getattr(ServerSettings(), name) for name in names})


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
    return Card(embed=embed("⚙️ " + _("Settings"), fields=fields))
