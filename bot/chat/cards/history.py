"""A finished game or race in a line, and a tile race's replay."""

from collections.abc import Sequence

from bot.chat import markup
from bot.chat.cards import names
from bot.chat.cards.card import Card, Upload, embed
from bot.chat.cards.race import race_title, runner
from bot.chat.cards.tiles.event import on_the_podium
from bot.chat.cards.tiles.teams import team_name, whereabouts
from bot.picture import TOKEN_SYMBOLS
from bot.text import tallies
from bot.text.language import _, ngettext
from storage.model.match import Match
from storage.model.race import Race
from storage.model.summary import Summary
from storage.model.tiles import TileRace, TileState
from storage.scoring import may_count

Played = Match | Summary | Race


def title(played: Played | TileRace) -> str:
    if isinstance(played, TileRace):
        return _(
            "Tile race {number} · {name}", number=played.number, name=markup.plain(played.name)
        )
    return race_title(played) if isinstance(played, Race) else names.game_title(played)


def everyone_in(listed: Sequence[Summary | Race | TileState]) -> markup.People:
    races = [each for each in listed if isinstance(each, Race)]
    winners = [who for race in races for who in (race.winner, race.champion) if who]
    return {*winners, *names.people(*(each for each in listed if isinstance(each, Summary)))}


def result(played: Played, among: markup.People = ()) -> str:
    if isinstance(played, Race):
        finished_alone = may_count(played) and not played.counted
        mark = "🏁" if finished_alone else "🏆"
        return f"{mark} {runner(played.winner, among)}" if played.winner else _("no result")
    if played.winner is None:
        return _("no result")
    return f"{'👑' if played.final_of else '🏆'} {names.who(played, played.winner, among)}"


def history_line(played: Summary | Race | TileState, among: markup.People) -> str:
    if isinstance(played, TileState):
        return _tile_race_line(played)
    won = result(played, among)
    if isinstance(played, Race):
        won += f" · 👑 {runner(played.champion, among)}" if played.champion else ""
        others = ngettext("{count} ran", "{count} ran", played.entered)
    else:
        won += f" ({_('by forfeit')})" if played.forfeit else ""
        won += f" 🏅 {tallies.points(played.points)}" if played.points else ""
        seats = [n for n, seat in enumerate(played.seats.all) if seat.played and n != played.winner]
        others = ", ".join(names.who(played, seat, among) for seat in seats)
    voided = [f"🚫 **{_('voided')}**"] if played.voided else []
    # A game night's title has no number, which `/replay` and `/snakesmod void` ask for.
    number = [f"#{played.number}"] if played.title else []
    return " · ".join([f"**{title(played)}**", *number, *voided, won, others, _where(played)])


def _tile_race_line(state: TileState) -> str:
    first = on_the_podium(state)
    won = f"🏆 {team_name(first[0])}" if first else _("no result")
    teams = ngettext("{count} team", "{count} teams", len(state.teams))
    return " · ".join([f"**{title(state.race)}**", won, teams, _where(state.race)])


def _where(played: Summary | Race | TileRace) -> str:
    channel_id, when = played.place.channel_id, markup.relative(played.ended_at or 0)
    return f"{markup.channel(channel_id)} {when}" if channel_id else when


def tile_replay_card(state: TileState, film: bytes) -> Card:
    upload = Upload("replay.gif", film, _("The game, played again move by move."))
    lines = [
        f"{token} {team_name(team)} · {whereabouts(state.race, team)}"
        for token, team in zip(TOKEN_SYMBOLS, on_the_podium(state), strict=False)
    ]
    return Card(embed=embed(f"🎞️ {title(state.race)}", lines, image=upload), upload=upload)
