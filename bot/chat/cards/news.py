"""The posts that close a week, a month and a season. They are silent, as most come at midnight.

Each mentions its winner in the message's content, because a mention in an embed pings nobody.
"""

from dataclasses import replace
from itertools import zip_longest

from babel.dates import format_date, format_skeleton

from bot.chat import markup
from bot.chat.cards.card import GOLD, Card, Upload, embed
from bot.chat.cards.race import MEDALS, play_today
from bot.host.league.crowning import FinalTable
from bot.picture import TOKEN_SYMBOLS
from bot.text import tallies
from bot.text.language import N_, _, current_language, ngettext
from storage.model.calendar import date_of
from storage.model.owed import Item, Topic

# A token goes with its place and not with a member, who has no seat here.
_TOKENS = tuple(map(TOKEN_SYMBOLS.index, "🟣⭐💚"))
_CROWNED = {
    Topic.WEEK: N_("{player} is the champion of the week!"),
    Topic.MONTH: N_("{player} is the champion of the month!"),
    Topic.SEASON: N_("{player} is the champion of the season!"),
}


def with_winner(card: Card, podium: bytes) -> Card:
    """A race's result, with the winner's picture."""
    assert card.embed
    upload = Upload("podium.png", podium, _("A podium, with the winner crowned on its top step."))
    shown = card.embed.copy().set_image(url=f"attachment://{upload.name}")
    return replace(card, embed=shown, upload=upload)


def podium_places(table: FinalTable) -> dict[int, int]:
    """Each token's member, the champion first."""
    return {token: line.user_id for token, line in zip(_TOKENS, table.podium, strict=False)}


def period_card(period: Item, table: FinalTable, podium: bytes) -> Card:
    """`podium` is the picture of the table's `podium_places`."""
    champion = table.podium[0].user_id
    crowned = _(_CROWNED[period.kind], player=markup.user(champion))
    upload = Upload("podium.png", podium, _("A podium, with the champion crowned on its top step."))
    title, footer = f"🏆 {_title(period)}", _tie_note(table)
    return Card(
        content=f"👑 **{crowned}**",
        embed=embed(title, _lines(table), colour=GOLD, footer=footer, image=upload),
        buttons=(play_today(),),
        upload=upload,
        pings=(champion,),
        silent=True,
    )


def role_refused_card() -> Card:
    """It is public, so the cause, which may name hidden channels, is left to `/settings`."""
    return Card("⚠️ " + _("I could not give the champion's role. `/settings` tells a manager why."))


def without_the_role(card: Card) -> Card:
    return replace(card, content=f"{card.content}\n{role_refused_card().content}")


def _title(period: Item) -> str:
    if period.kind is Topic.SEASON:
        return _("Season {season} is over", season=period.subject)
    first_day, language = date_of(period.subject), current_language()
    if period.kind is Topic.WEEK:
        return _("The week of {date}", date=format_date(first_day, "long", language))
    return _("Final table: {month}", month=format_skeleton("yMMMM", first_day, locale=language))


def _tie_note(table: FinalTable) -> str | None:
    if len({line.points for line in table.podium}) == len(table.podium):
        return None
    return _("A tie goes to the better win rate, then to whoever had the points first.")


def _lines(table: FinalTable) -> list[str]:
    listed = [*table.podium, *table.others]
    people = [(line.user_id, line.name) for line in listed]
    symbols = [TOKEN_SYMBOLS[token] for token in podium_places(table)]
    lines = []
    for place, (line, symbol) in enumerate(zip_longest(listed, symbols), 1):
        mark = f"{MEDALS[place]} {symbol}" if symbol else f"**#{place}**"
        player = markup.name(line.user_id, line.name, people)
        wins = " · " + ngettext("{count} win", "{count} wins", line.wins) if line.wins else ""
        lines.append(f"{mark} {player} **{tallies.points(line.points)}**{wins}")
    return lines
