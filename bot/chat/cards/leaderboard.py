"""The leaderboard, and the list of past champions."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from babel.dates import format_date, format_skeleton

from bot.chat import markup
from bot.chat.cards.card import GOLD, Button, Card, Menu, embed
from bot.chat.cards.pages import page_of, paged
from bot.chat.cards.race import MEDALS
from bot.text import tallies
from bot.text.language import N_, _, current_language
from bot.text.rules import turns_taken
from storage.model.calendar import date_of
from storage.model.league import Listing, Page, PastChampion, Period, Ranking, Standing

RANKINGS = {
    Ranking.POINTS: N_("Most points"),
    Ranking.DAILY: N_("Daily streak"),
    Ranking.SKILL: N_("Skill"),
    Ranking.WINS: N_("Most wins"),
    Ranking.RATE: N_("Best win rate"),
    Ranking.STREAK: N_("Most wins in a row"),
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
_PLACES = {
    Period.WEEK: N_("**#{place}** this week"),
    Period.LAST_WEEK: N_("**#{place}** last week"),
    Period.MONTH: N_("**#{place}** this month"),
    Period.SEASON: N_("**#{place}** this season"),
}
_NO_WINS = N_(
    "Nobody has won a ranked game in this period. Two people can start one with `/newgame`."
)
_EMPTY = {
    Ranking.RATE: N_("A rate takes five ranked games and a win. Nobody has those in this period."),
    Ranking.FASTEST: N_("Nobody has won a ranked game in this period, except by forfeit."),
    Ranking.RACES: N_("Nobody has won a race with two or more finishers in this period."),
    Ranking.POINTS: N_(
        "Nobody has earned a point in this period. Finish `/daily`, or win a ranked game."
    ),
    Ranking.DAILY: N_("Nobody has a daily streak. Finish `/daily` to start one."),
    Ranking.SKILL: N_("Nobody is ranked by skill. Finish `/daily` three times to be listed."),
}
# A menu holds 25 options. Five are other periods, and one is the current season.
_OLD_SEASONS_OFFERED = 19
_SEASON = "season-"


def leaderboard_card(
    listing: Listing, page: Page, reader: str, places: Mapping[Period, int], *, manager: bool
) -> Card:
    """`places` are the reader's, in the periods that are running."""
    by, period, season, _current = listing
    lines = [_line(by, *line, page) for line in page.lines]
    if page.only_banned:
        lines = [_("Nobody is listed: everyone with a score in this period is banned.")]
    elif not lines and listing.is_over:
        lines = [_("Nobody made this list before the period ended.")]
    elif not lines:
        lines = [_(_EMPTY.get(by, _NO_WINS))]
    elif page.own is None and listing.is_over:
        lines += ["", _("{player} is not on this list.", player=reader)]
    elif page.own is None:
        lines += ["", _("{player} is not on this list yet.", player=reader)]
    elif page.own not in page.lines:
        lines += ["⋯", _line(by, *page.own, page)]
    if places:
        lines += ["", f"📍 {reader} · " + " · ".join(place_in(*each) for each in places.items())]
    rankings = {each.value: _(words) for each, words in RANKINGS.items()}
    menus = [Menu(("ranking", period, season), rankings, by)]
    if by.has_period:
        menus.append(Menu(("period", by, season), _periods(listing), period))
    card = paged(
        heading(listing), lines, page.number, page.pages, ("page", by, period, season), GOLD
    )
    buttons = [*card.buttons, Button(_("Past champions"), ("champions",), emoji="👑")]
    if manager and page.lines:
        buttons.append(Button(_("CSV file"), ("csv", by, period, season), emoji="📄"))
    return replace(card, buttons=tuple(buttons), menus=tuple(menus))


def place_in(period: Period, place: int) -> str:
    return _(_PLACES[period], place=place)


def heading(listing: Listing) -> str:
    ranking = f"🏆 {_(RANKINGS[listing.by])}"
    if not listing.by.has_period:
        return ranking
    return f"{ranking} · {_(_PERIODS[listing.period], season=listing.season)}"


def _periods(listing: Listing) -> dict[str, str]:
    """The current season is offered, and the old ones nearest to the one that is shown."""
    shown, current = listing.season, listing.current_season
    old = sorted(range(1, current), key=lambda each: abs(each - shown))[:_OLD_SEASONS_OFFERED]
    options = {
        each.value: _(words) for each, words in _PERIODS.items() if each is not Period.SEASON
    }
    for season in (current, *sorted(old, reverse=True)):
        value = Period.SEASON.value if season == shown else f"{_SEASON}{season}"
        options[value] = _(_PERIODS[Period.SEASON], season=season)
    return options


def picked_period(value: str, season: str) -> tuple[str, str]:
    """The period and season of an option that was picked while `season` was shown."""
    if value.startswith(_SEASON):
        return Period.SEASON, value.removeprefix(_SEASON)
    return value, season


def champions_card(champions: Sequence[PastChampion], number: int) -> Card:
    title = "👑 " + _("Past champions")
    if not champions:
        lines = [_("Nobody yet. Whoever leads when a week, month or season ends is its champion.")]
        return Card(embed=embed(title, lines), private=True)
    among = {(each.user_id, each.name) for each in champions}

    def line(champion: PastChampion) -> str:
        player = markup.name(champion.user_id, champion.name, among)
        return f"{_reign(champion)}: {player} **{tallies.points(champion.points)}**"

    return replace(page_of(title, champions, number, ("champions",), line=line), private=True)


def _reign(champion: PastChampion) -> str:
    if champion.period is Period.SEASON:
        return _(_PERIODS[Period.SEASON], season=champion.subject)
    first_day, language = date_of(champion.subject), current_language()
    if champion.period is Period.MONTH:
        return format_skeleton("yMMMM", first_day, locale=language)
    return _("The week of {date}", date=format_date(first_day, "long", language))


def _name(user_id: int, page: Page) -> str:
    return markup.name(user_id, page.names.get(user_id), page.names.items())


def _line(by: Ranking, rank: int, standing: Standing, page: Page) -> str:
    score, *beside = _figures(by, standing)
    place = f"**#{rank}** {MEDALS.get(rank, '')}".strip()
    return " · ".join([f"{place} {_name(standing.user_id, page)} **{score}**", *beside])


def _figures(by: Ranking, standing: Standing) -> tuple[str, ...]:
    if by is Ranking.DAILY:
        return (tallies.days_in_a_row(standing.streak),)
    if by is Ranking.SKILL:
        return (f"{standing.skill}/100",)
    if not standing.wins:  # Their points all come from runs.
        return (tallies.points(standing.points),)
    wins, games, rate = tallies.tally(standing.wins, standing.games)
    return {
        Ranking.WINS: (wins, games, rate),
        Ranking.POINTS: (tallies.points(standing.points), wins, rate),
        Ranking.RATE: (rate, wins, games),
        Ranking.STREAK: (tallies.in_a_row(standing.best_streak), wins, games),
        Ranking.FASTEST: (turns_taken(standing.fastest or 0), wins, games),
        Ranking.RACES: (wins, tallies.races(standing.games), rate),
    }[by]
