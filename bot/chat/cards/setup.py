"""The set-up form, and the card that answers it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple, Self

import discord

from bot.chat.cards.card import AMBER, GREEN, Button, Card, custom_id, embed
from bot.chat.cards.night import start_of
from bot.chat.cards.refusal import refusal_card
from bot.chat.cards.settings import clock_time, league_fields, weekday_name
from bot.host.denial import Denied
from bot.host.league.night_times import MAX_TYPED, OFF
from bot.host.league.set_up import Answers, Question
from bot.host.servers.time_zones import MAX_NAME
from bot.text.language import N_, _
from storage.model.night import Night
from storage.model.settings import GameNight, ServerSettings

_USUAL_MINUTES = 20 * 60
_ID_LIMIT = 100
_CHANNEL_TYPES = ("text", "news", "voice", "public_thread", "private_thread", "news_thread")
_CHANNEL = discord.SelectDefaultValueType.channel
_NAMES = {
    Question.CHANNEL: N_("News channel"),
    Question.TIME_ZONE: N_("Time zone"),
    Question.GAME_NIGHT: N_("Game night"),
    Question.ROLE: N_("Champion's role"),
}


class Draft(NamedTuple):
    """What a form is filled with when it opens."""

    channel_id: int
    day: str
    wants_role: bool
    time: str
    time_zone: str

    @classmethod
    def of(cls, settings: ServerSettings) -> Self:
        night = settings.game_night
        return cls(
            settings.news_channel or 0,
            str(night.weekday) if night else OFF,
            bool(settings.champion_role),
            clock_time(night.minutes if night else _USUAL_MINUTES),
            settings.calendar.zone,
        )

    @classmethod
    def unpacked(cls, arguments: Sequence[str], settings: ServerSettings) -> Self:
        """Reads the arguments of `_edit_button`. Any colon that was typed has split them too."""
        channel_id, day, role, *typed = arguments
        time, _bar, zone = ":".join(typed).partition("|")
        return cls(int(channel_id), day, role == "1", time, zone or settings.calendar.zone)


def _edit_button(answers: Answers, refused: Mapping[Question, Denied], panel_in: int) -> Button:
    """After a refusal its id carries the answers, so that they outlast a restart.

    A zone that was saved is left out. One that was refused comes last, where it is cut if too long.
    """
    call = custom_id("setup", panel_in)
    if refused:
        day = OFF if answers.weekday is None else answers.weekday
        zone = answers.time_zone if Question.TIME_ZONE in refused else ""
        typed = f"{answers.time.replace('|', ' ')}|{zone}"
        call = custom_id(call, answers.channel_id, day, int(answers.wants_role), typed)
    return Button(_("Edit"), (call[:_ID_LIMIT],), emoji="✏️")


def setup_form(draft: Draft, panel_in: int, opening: int) -> discord.ui.Modal:
    """`panel_in` is the channel that an earlier try has given a panel, or 0.

    `opening` makes the form's id new, as phones may show what an id was first filled with.
    """
    days = {OFF: _("No game night"), **{str(day): weekday_name(day) for day in range(7)}}
    # Discord's description of its API asks for a string, where discord.py would send a number.
    as_text: Any = str(draft.channel_id)
    channel = discord.ui.ChannelSelect[Any](
        custom_id="channel",
        channel_types=[discord.ChannelType[name] for name in _CHANNEL_TYPES],
        default_values=[discord.SelectDefaultValue(id=as_text, type=_CHANNEL)],
        required=True,
    )
    zone = discord.ui.TextInput[Any](
        custom_id="time_zone", default=draft.time_zone, max_length=MAX_NAME
    )
    day = discord.ui.Select[Any](
        custom_id="day",
        options=[
            discord.SelectOption(label=label, value=value, default=value == draft.day)
            for value, label in days.items()
        ],
    )
    time = discord.ui.TextInput[Any](
        custom_id="time",
        default=draft.time or None,
        max_length=MAX_TYPED,
        required=False,
    )
    role = discord.ui.Checkbox[Any](custom_id="role", default=draft.wants_role)
    form = discord.ui.Modal(title=_("Set up"), custom_id=custom_id("setupform", panel_in, opening))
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
    settings: ServerSettings,
    answers: Answers,
    refused: Mapping[Question, Denied],
    warnings: Iterable[str],
    notes: Iterable[str],
    panel_in: int,
) -> Card:
    """`warnings` are about what is saved but will not work."""
    lines = [
        "⚠️ "
        + _("**{setting}** was not saved.", setting=_(_NAMES[field]))
        + f" {refusal_card(no).content}"
        for field, no in refused.items()
    ]
    lines += [f"⚠️ {warning}" for warning in warnings]
    title = "⚠️ " + _("Partly set up") if lines else "✅ " + _("All set up")
    fields = league_fields(settings).items()
    shown = embed(title, [*lines, *notes], fields, colour=AMBER if lines else GREEN)
    return Card(embed=shown, buttons=(_edit_button(answers, refused, panel_in),))


def hello_card() -> Card:
    lines = [
        _("Hello! Race on a new board every day, or open a game with your friends."),
        _(
            "A server manager can **set up** a league in a minute: a weekly game night, results "
            "and a champion."
        ),
    ]
    return _card(lines, Button(_("Set up"), ("setup",), emoji="⚙️"))


def panel_card() -> Card:
    """It stays pinned for good, so it says nothing that a setting could change."""
    lines = [_("There is a new race every day. Finish it to earn points for the leaderboard.")]
    return _card(lines, Button(_("Leaderboard"), ("table",), emoji="🏆"))


def _card(lines: list[str], last: Button) -> Card:
    buttons = (
        Button(_("Play today's race"), ("daily",), discord.ButtonStyle.primary, "🏃"),
        Button(_("New game"), ("newgame",), emoji="🎲"),
        last,
    )
    return Card(embed=embed("🐍 " + _("Snakes and Ladders"), lines, colour=GREEN), buttons=buttons)
