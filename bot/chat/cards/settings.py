"""A server's settings, and what changed in them."""

from collections.abc import Iterator

from babel.dates import get_day_names

from bot.chat import markup
from bot.chat.cards.card import Button, Card, embed
from bot.text.language import ENGLISH, LANGUAGES, _, current_language
from bot.text.rules import rules_lines, timer_line
from storage.model.settings import GameNight, ServerSettings


def settings_card(settings: ServerSettings, warnings: list[str]) -> Card:
    if settings.damaged:
        damaged = _(
            "These settings were damaged, and stand at their defaults: {names}. Set them again, or "
            "make any change to accept that.",
            names=", ".join(f"`{name}`" for name in settings.damaged),
        )
        warnings = [damaged, *warnings]
    lines = [f"⚠️ {warning}" for warning in warnings]
    # A setting with one value takes one line. The lists keep a field each, as they can be long.
    shown = _fields(settings).items()
    lines += [f"**{name}:** {values[0]}" for name, values in shown if len(values) == 1]
    lists = [(name, values) for name, values in shown if len(values) > 1]
    return Card(
        embed=embed("⚙️ " + _("Settings"), lines, lists),
        buttons=(Button(_("Set up"), ("setup",), emoji="⚙️"),),
    )


def differences(old: ServerSettings, new: ServerSettings) -> Iterator[str]:
    before = _fields(old)
    for name, lines in _fields(new).items():
        if lines != before[name]:
            yield f"• {name}: {' · '.join(lines) or _('None')}"


def league_fields(settings: ServerSettings) -> dict[str, list[str]]:
    """The settings that the set-up form changes."""
    return {
        _("News channel"): [markup.channel(news) if (news := settings.news_channel) else _("None")],
        _("Time zone"): [f"`{settings.calendar.zone}`"],
        _("Game night"): _night_lines(night) if (night := settings.game_night) else [_("None")],
        _("Champion's role"): [f"<@&{prize}>" if (prize := settings.champion_role) else _("None")],
    }


def weekday_name(weekday: int) -> str:
    name: str = get_day_names("wide", "stand-alone", current_language())[weekday]
    return name.capitalize()


def clock_time(minutes: int) -> str:
    return f"{minutes // 60:02}:{minutes % 60:02}"


def _night_lines(night: GameNight) -> list[str]:
    return [
        *([markup.plain(night.name)] if night.name else []),
        f"{weekday_name(night.weekday)} {clock_time(night.minutes)}",
        markup.channel(night.channel_id),
        *([f"<@&{night.ping_role}>"] if night.ping_role else []),
    ]


def _fields(settings: ServerSettings) -> dict[str, list[str]]:
    role, log_channel = settings.moderator_role, settings.log_channel
    language = [LANGUAGES.get(settings.language, settings.language)]
    if settings.language != ENGLISH:
        language.append(_("Model-translated"))
    unlisted = _("All") if settings.allows_unlisted_channels else _("None")
    usual = [
        _("Board: {board}", board=markup.plain(settings.board)),
        *rules_lines(settings.rules),
        _("Seats: {seats}", seats=settings.rules.max_players),
        timer_line(settings.timer),
    ]
    return {
        _("Moderator role"): [f"<@&{role}>" if role else _("None")],
        _("Log channel"): [markup.channel(log_channel) if log_channel else _("None")],
        **league_fields(settings),
        _("Language"): language,
        _("Channels for games"): list(map(markup.channel, settings.channels)) or [unlisted],
        _("No games in"): list(map(markup.channel, settings.blocked_channels)),
        _("Default rules"): usual,
        _("Longest timer for members"): [timer_line(settings.longest_timer)],
    }
