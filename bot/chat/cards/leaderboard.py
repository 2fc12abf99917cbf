"""The leaderboard, and the posts that close a week or a season."""

from dataclasses import replace

from bot.chat import markup
from bot.chat.cards.card import GOLD, Card, Menu, embed
from bot.chat.cards.pages import paged
from bot.chat.cards.race import MEDALS
from bot.host.league import table
from bot.text import tallies
from bot.text.language import N_, _, ngettext
from bot.text.rules import turns_taken
from storage.model.calendar import date_of
from storage.model.league import Listing, Page, Period, Ranking, Standing

RANKINGS = {
    Ranking.WINS: N_("Most wins"),
    Ranking.POINTS: N_("Most points"),
    Ranking.RATE: N_("Best win rate"),
    Ranking.STREAK: N_("Longest streak"),
    Ranking.FASTEST: N_("Fastest win"),
    Ranking.RACES: N_("Most races won"),
}
_PERIODS = {
    Period.WEEK: N_("This week"),
    Period.LAST_WEEK: N_("Last week"),
    Period.MONTH: N_("This month"),
    Period.LAST_MONTH: N_("Last month"),
    Period.SEASON: N_("Season {season}"),
    Period.ALL: N_("All time"),
}
_NO_WINS = N_(
    "Nobody has won a ranked game in this period. Two people can start one with `/newgame`."
)
_EMPTY = {
    Ranking.RATE: N_("A rate takes five ranked games and a win. Nobody has those in this period."),
    Ranking.FASTEST: N_("Nobody has won a ranked game in this period, except by forfeit."),
    Ranking.RACES: N_("Nobody has won a race with two or more finishers in this period."),
    Ranking.POINTS: N_("Nobody has earned a point in this period. Beat a person in a ranked game."),
}
_PODIUM = 3


def leaderboard_card(listing: Listing, page: Page, reader: str) -> Card:
    by, period, season = listing
    lines = [_line(by, *line, page) for line in page.lines]
    if page.only_banned:
        lines = [_("Nobody is listed: everyone with a score in this period is banned.")]
    elif not lines:
        lines = [_(_EMPTY.get(by, _NO_WINS))]
    elif page.own is None:
        lines += ["", _("{player} is not on this list yet.", player=reader)]
    elif page.own not in page.lines:
        lines += ["⋯", _line(by, *page.own, page)]
    rankings = {each.value: _(words) for each, words in RANKINGS.items()}
    periods = {each.value: _(words, season=season) for each, words in _PERIODS.items()}
    title = f"🏆 {rankings[by]} · {periods[period]}"
    menus = (
        Menu(("ranking", period, season), rankings, by),
        Menu(("period", by, season), periods, period),
    )
    return replace(
        paged(title, lines, page.number, page.pages, ("page", *listing), GOLD), menus=menus
    )


def week_card(page: Page, monday: int) -> Card:
    champions = [_name(user, page) for user in table.champions(page)]
    crowned = ngettext(
        "{players} is the champion of the week!",
        "{players} are the champions of the week!",
        len(champions),
        players=", ".join(champions),
    )
    lines = [f"👑 **{crowned}**", "", *(_line(Ranking.POINTS, *line, page) for line in page.lines)]
    title = _("The week of {date}", date=date_of(monday))
    footer = _("A tie on points goes to the better win rate.")
    return Card(embed=embed(f"🏆 {title}", lines, colour=GOLD, footer=footer))


def season_card(page: Page, season: int) -> Card:
    lines = [
        _line(Ranking.POINTS, rank, each, page) for rank, each in page.lines if rank <= _PODIUM
    ]
    title = _("Season {season} is over", season=season)
    return Card(embed=embed(f"🏆 {title}", lines, colour=GOLD))


def _name(user_id: int, page: Page) -> str:
    return markup.name(user_id, page.names.get(user_id), page.names.items())


def _line(by: Ranking, rank: int, standing: Standing, page: Page) -> str:
    wins, games, rate = tallies.tally(standing.wins, standing.games)
    parts = {
        Ranking.WINS: (wins, games, rate),
        Ranking.POINTS: (tallies.points(standing.points), wins, rate),
        Ranking.RATE: (rate, wins, games),
        Ranking.STREAK: (tallies.in_a_row(standing.best_streak), wins, games),
        Ranking.FASTEST: (turns_taken(standing.fastest or 0), wins, games),
        Ranking.RACES: (wins, tallies.races(standing.games), rate),
    }[by]
    place = f"**#{rank}** {MEDALS.get(rank, '')}".strip()
    player = _name(standing.user_id, page)
    return f"{place} {player} **{parts[0]}** · {' · '.join(parts[1:])}"
