"""The set-up form, and the card that answers it."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import discord

from bot.chat.cards.card import AMBER, GREEN, Button, Card, custom_id, embed
from bot.chat.cards.night import start_of
from bot.chat.cards.refusal import refusal_card
from bot.chat.cards.settings import clock_time, league_fields, weekday_name
from bot.host.denial import Denied
from bot.host.league.night_times import MAX_TYPED, OFF
from bot.host.league.set_up import Field
from bot.host.servers.time_zones import MAX_NAME
from bot.text.language import N_, _
from storage.model.night import Night
from storage.model.settings import GameNight, ServerSettings

_USUAL_MINUTES = 20 * 60
_CHANNEL_TYPES = ("text", "news", "voice", "public_thread", "private_thread", "news_thread")
_CHANNEL = discord.SelectDefaultValueType.channel
_NAMES = {
    Field.CHANNEL: N_("News channel"),
    Field.TIME_ZONE: N_("Time zone"),
    Field.GAME_NIGHT: N_("Game night"),
    Field.ROLE: N_("Champion's role"),
}


def setup_form(settings: ServerSettings, channel_id: int, panel_in: int) -> discord.ui.Modal:
    """`panel_in` is the channel that an earlier try has given a panel, or 0."""
    night = settings.game_night
    days = {OFF: _("No game night"), **{str(day): weekday_name(day) for day in range(7)}}
    chosen = str(night.weekday) if night else OFF
    # Discord's description of its API asks for a string, where discord.py would send a number.
    as_text: Any = str(channel_id)
    channel = discord.ui.ChannelSelect[Any](
        custom_id="channel",
        channel_types=[discord.ChannelType[name] for name in _CHANNEL_TYPES],
        default_values=[discord.SelectDefaultValue(id=as_text, type=_CHANNEL)],
        required=True,
    )
    zone = discord.ui.TextInput[Any](
        custom_id="time_zone", default=settings.calendar.zone, max_length=MAX_NAME
    )
    day = discord.ui.Select[Any](
        custom_id="day",
        options=[
            discord.SelectOption(label=label, value=value, default=value == chosen)
            for value, label in days.items()
        ],
    )
    time = discord.ui.TextInput[Any](
        custom_id="time",
        default=clock_time(night.minutes if night else _USUAL_MINUTES),
        max_length=MAX_TYPED,
        required=False,
    )
    role = discord.ui.Checkbox[Any](custom_id="role", default=bool(settings.champion_role))
    form = discord.ui.Modal(title=_("Set up"), custom_id=custom_id("setupform", panel_in))
    for name, hint, component in (
        (_("News channel"), _("For results, game night and a panel to pin."), channel),
        (_("Time zone"), _("Such as Europe/Paris or New York."), zone),
        (_("Game night"), _("A race with a final, every week."), day),
        (_("Game night's time"), _("Such as 20:00 or 8pm."), time),
        (_("Champion's role"), _("I create it with no permissions, and pass it on weekly."), role),
    ):
        form.add_item(discord.ui.Label(text=name, description=hint, component=component))
    form.stop()  # Its answer is routed by its id, like a click.
    return form


def night_notes(schedule: GameNight, night: Night) -> Iterator[str]:
    """Discord shows the moment by the reader's own clock, which gives away a wrong time zone."""
    yield "🌙 " + _("The next game night: {when}.", when=start_of(night))
    if not schedule.ping_role:
        yield "🔔 " + _("To have a role pinged when it opens, use `/snakesmod gamenight`.")


def outcome_card(
    settings: ServerSettings, refused: Mapping[Field, Denied], notes: Iterable[str], panel_in: int
) -> Card:
    lines = [
        "⚠️ "
        + _("**{setting}** was not saved.", setting=_(_NAMES[field]))
        + f" {refusal_card(no).content}"
        for field, no in refused.items()
    ]
    title = "⚠️ " + _("Partly set up") if refused else "✅ " + _("All set up")
    fields = league_fields(settings).items()
    shown = embed(title, [*lines, *notes], fields, colour=AMBER if refused else GREEN)
    return Card(embed=shown, buttons=(Button(_("Edit"), ("setup", panel_in), emoji="✏️"),))
