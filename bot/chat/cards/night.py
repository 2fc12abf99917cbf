"""What is said of a game night outside its race."""

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import GOLD, GREY, Card, embed
from bot.chat.cards.race import race_title, runner
from bot.host.league.game_nights import Skipped
from bot.host.races.closing_times import NIGHT_MINUTES
from bot.text.language import N_, _
from storage.model.calendar import date_of
from storage.model.night import Night
from storage.model.race import Race, Runner
from storage.model.settings import GameNight, ServerSettings

_WHY_SKIPPED = {
    Skipped.BOT_AWAY: N_("This game night is skipped, as I could not open it in time."),
    Skipped.RACE_HERE: N_("This game night is skipped, as another race is on in this channel."),
    Skipped.NOT_ALLOWED: N_("This game night is skipped, as games are not allowed here now."),
}


def night_name(schedule: GameNight) -> str:
    """Plain text, to be escaped wherever markup is read."""
    return schedule.name or _("Game night")


def night_title(schedule: GameNight, night: Night) -> str:
    """Plain text, as `night_name` is."""
    return f"{night_name(schedule)} · {date_of(night.day)}"


def start_of(night: Night) -> str:
    return f"<t:{int(night.starts_at)}:F> ({markup.relative(night.starts_at)})"


def what_it_is() -> str:
    return _(
        "Everyone races at once for {minutes} minutes. The best six finishers play a final.",
        minutes=NIGHT_MINUTES,
    )


def notice_card(schedule: GameNight, night: Night, earns_points: bool) -> Card:
    lines = [
        f"⏳ **{_('It starts here {when}.', when=markup.relative(night.starts_at))}**",
        what_it_is(),
        names.night_points(earns_points),
    ]
    return Card(embed=embed(_heading(schedule, night), lines, colour=GOLD))


def skipped_card(title: str, why: Skipped, following: Night | None) -> Card:
    lines = [_(_WHY_SKIPPED[why]), *([_next_line(following)] if following else ())]
    return Card(embed=embed(f"🌙 {markup.plain(title)}", lines, colour=GREY))


def scheduled_card(settings: ServerSettings, night: Night, notes: list[str]) -> Card:
    schedule = settings.game_night
    assert schedule
    lines = [
        _(
            "It is held in {channel} every week, at {time} in the time zone {zone}.",
            channel=markup.channel(schedule.channel_id),
            time="{:02}:{:02}".format(*divmod(schedule.minutes, 60)),
            zone=markup.plain(settings.calendar.zone),
        ),
        _next_line(night),
    ]
    if schedule.ping_role:
        lines.append(_("{role} is pinged when it opens.", role=f"<@&{schedule.ping_role}>"))
    return Card(embed=embed(_heading(schedule, night), [*lines, *notes], colour=GOLD))


def no_final_card(race: Race, champion: Runner) -> Card:
    lines = [
        names.champion(runner(champion), race.number, race.title),
        _("The final could not be held in time, so the race decides."),
    ]
    return Card(embed=embed(f"🏆 {race_title(race)}", lines, colour=GOLD))


def _heading(schedule: GameNight, night: Night) -> str:
    return f"🌙 {markup.plain(night_title(schedule, night))}"


def _next_line(night: Night) -> str:
    return _("The next one: {when}.", when=start_of(night))
