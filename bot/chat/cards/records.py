"""The leaderboard and a player's statistics."""

from collections.abc import Iterator

from bot.chat import markup
from bot.chat.cards.card import GOLD, Card, embed
from bot.chat.cards.pages import paged
from bot.chat.cards.race import MEDALS
from bot.chat.cards.run import days_in_a_row
from bot.text.language import N_, _, ngettext
from bot.text.rules import turns_taken
from storage.model.race import RaceRecord
from storage.model.records import Listing, Page, Period, Ranking, Standing, Stats

_RANKINGS = {
    Ranking.WINS: N_("Most wins"),
    Ranking.RATE: N_("Best win rate"),
    Ranking.STREAK: N_("Longest streak"),
    Ranking.FASTEST: N_("Fastest win"),
    Ranking.RACES: N_("Most races won"),
}
_PERIODS = {
    Period.WEEK: N_("This week"),
    Period.MONTH: N_("This month"),
    Period.SEASON: N_("Season {season}"),
    Period.ALL: N_("All time"),
}
_BAR = 10


def leaderboard_card(listing: Listing, page: Page, reader: str) -> Card:
    lines = [_line(listing.by, *line, page.names) for line in page.lines]
    if not lines:
        lines = [_("Nobody is on this list yet. Play a ranked game with `/newgame`.")]
    elif page.own is None:
        lines += ["", _("{player} is not on this list yet.", player=reader)]
    elif page.own not in page.lines:
        lines += ["⋯", _line(listing.by, *page.own, page.names)]
    title = f"🏆 {_(_RANKINGS[listing.by])} · {_(_PERIODS[listing.period], season=listing.season)}"
    return paged(title, lines, page.number, page.pages, ("page", *listing), GOLD)


def _line(by: Ranking, rank: int, standing: Standing, names: dict[int, str]) -> str:
    player = markup.name(standing.user_id, names.get(standing.user_id))
    parts = [*_tally(standing)]
    if by is Ranking.STREAK:
        parts = [_streak(standing.best_streak), *parts[:2]]
    elif by is Ranking.FASTEST:
        parts = [turns_taken(standing.fastest or 0), *parts[:2]]
    elif by is Ranking.RACES:
        parts[1] = _races(standing.games)
    elif by is Ranking.RATE:
        parts = [parts[2], *parts[:2]]
    place = f"**#{rank}** {MEDALS.get(rank, '') if standing.wins else ''}".strip()
    return f"{place} {player} **{parts[0]}** · {' · '.join(parts[1:])}"


def _tally(standing: Standing) -> tuple[str, str, str]:
    return (
        ngettext("{count} win", "{count} wins", standing.wins),
        ngettext("{count} game", "{count} games", standing.games),
        f"{standing.wins / standing.games:.0%}",
    )


def _streak(wins: int) -> str:
    return ngettext("{count} in a row", "{count} in a row", wins)


def _races(races: int) -> str:
    return ngettext("{count} race", "{count} races", races)


def _racing(record: RaceRecord) -> Iterator[str]:
    if record.races:
        yield f"{_tally(Standing(0, record.races, record.wins))[0]} · {_races(record.races)}"
    if record.finals:
        yield "👑 " + _(
            "Finals: {reached} reached, {won} won", reached=record.finals, won=record.titles
        )
    if record.streak:
        yield days_in_a_row(record.streak)


def stats_card(stats: Stats, player: str, reader: str | None) -> Card:
    """`reader` is None where players look at their own."""
    fields = [(f"🎲 d{sides}", _faces(faces)) for sides, faces in stats.faces.items()]
    fields.append(("🏃 " + _("Races"), list(_racing(stats.racing))))
    if stats.computer_games:
        against = Standing(0, stats.computer_games, stats.computer_wins)
        fields.append(("🤖 " + _("Against computers"), [" · ".join(_tally(against))]))
    if stats.picks:
        share = f"{stats.best_picks / stats.picks:.0%} ({stats.best_picks}/{stats.picks})"
        fields.append(("🎯 " + _("Best picks"), [share]))
    footer = _("On this server, in all seasons")
    title = "📊 " + _("Player record")
    return Card(
        embed=embed(title, _record(stats, player, reader), fields, colour=GOLD, footer=footer)
    )


def _record(stats: Stats, player: str, reader: str | None) -> Iterator[str]:
    standing = stats.standing
    if not standing.games:
        yield _("{player} has finished no ranked game here yet.", player=player)
        return
    yield _("Ranked games:")
    yield f"{player} **{' · '.join(_tally(standing))}**"
    yield "🔥 " + _(
        "Streak: {now} now, {best} at best", now=standing.streak, best=standing.best_streak
    )
    if standing.fastest:
        yield f"⚡ {_(_RANKINGS[Ranking.FASTEST])}: {turns_taken(standing.fastest)}"
    snakes = ngettext("{count} snake", "{count} snakes", stats.snakes)
    ladders = ngettext("{count} ladder", "{count} ladders", stats.ladders)
    yield f"🐍 {snakes} · 🪜 {ladders}"
    if reader:
        yield "⚔️ " + _(
            "Against {player}: won {won}, lost {lost}",
            player=reader,
            won=stats.beat_reader,
            lost=stats.lost_to_reader,
        )


def _faces(counts: list[int]) -> list[str]:
    most = max(counts) or 1
    return [
        f"`{face:0{len(str(len(counts)))}}` {'▰' * round(_BAR * times / most):▱<{_BAR}} {times}"
        for face, times in enumerate(counts, 1)
    ]
