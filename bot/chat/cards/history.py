"""A finished game or race in a line."""

from collections.abc import Sequence

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.race import race_title, runner
from bot.text import tallies
from bot.text.language import _, ngettext
from storage.model.match import Match
from storage.model.race import Race
from storage.model.summary import Summary

Played = Match | Summary | Race


def title(played: Played) -> str:
    return race_title(played) if isinstance(played, Race) else names.game_title(played)


def everyone_in(listed: Sequence[Summary | Race]) -> markup.People:
    races = [each for each in listed if isinstance(each, Race)]
    winners = [who for race in races for who in (race.winner, race.champion) if who]
    return {*winners, *names.people(*(each for each in listed if isinstance(each, Summary)))}


def result(played: Played, among: markup.People = ()) -> str:
    if isinstance(played, Race):
        return f"🏆 {runner(played.winner, among)}" if played.winner else _("no result")
    if played.winner is None:
        return _("no result")
    return f"{'👑' if played.final_of else '🏆'} {names.who(played, played.winner, among)}"


def history_line(played: Summary | Race, among: markup.People) -> str:
    won = result(played, among)
    if isinstance(played, Race):
        won += f" · 👑 {runner(played.champion, among)}" if played.champion else ""
        others = ngettext("{count} ran", "{count} ran", played.entered)
    else:
        won += f" ({_('by forfeit')})" if played.forfeit else ""
        won += "" if played.points is None else f" 🏅 {tallies.points(played.points)}"
        seats = [n for n, seat in enumerate(played.seats.all) if seat.played and n != played.winner]
        others = ", ".join(names.who(played, seat, among) for seat in seats)
    channel_id, when = played.place.channel_id, markup.relative(played.ended_at or 0)
    where = f"{markup.channel(channel_id)} {when}" if channel_id else when
    voided = [f"🚫 **{_('voided')}**"] if played.voided else []
    # A game night's title has no number, which `/replay` and `/snakesmod void` ask for.
    number = [f"#{played.number}"] if played.title else []
    return " · ".join([f"**{title(played)}**", *number, *voided, won, others, where])
