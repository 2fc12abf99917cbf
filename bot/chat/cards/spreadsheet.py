"""A leaderboard as a CSV file, which a spreadsheet opens with every name and id as text."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence

from bot.chat import markup
from bot.chat.cards.card import Card, Upload
from bot.chat.cards.leaderboard import RANKINGS, heading
from bot.host.league.table import MOST_EXPORTED, Export
from bot.text.language import N_, _
from storage.model.calendar import date_of
from storage.model.league import Ranking, Standing

_Column = tuple[str, Callable[[Standing], object]]

_WINS: _Column = (N_("Wins"), lambda each: each.wins)
# A whole number, as the decimal mark differs between countries.
_RATE: _Column = (N_("Win rate"), lambda each: f"{each.win_ratio:.0%}" if each.games else None)
_OF_GAMES: list[_Column] = [
    (N_("Points"), lambda each: each.points),
    _WINS,
    (N_("Games"), lambda each: each.games),
    _RATE,
    (RANKINGS[Ranking.STREAK], lambda each: each.best_streak),
    (RANKINGS[Ranking.FASTEST], lambda each: each.fastest),
]
_COLUMNS: dict[Ranking, list[_Column]] = {
    Ranking.RACES: [_WINS, (N_("Races"), lambda each: each.games), _RATE],
    Ranking.DAILY: [(RANKINGS[Ranking.DAILY], lambda each: each.streak)],
    Ranking.SKILL: [],  # Every file ends with the skill.
}
_FILES_WITH_NO_PERIOD = {Ranking.DAILY: "daily-streaks", Ranking.SKILL: "skill"}
# Excel splits a line at commas only where numbers have a decimal point, and elsewhere at
# semicolons. These are Discord's locales with a decimal point.
_SPLIT_AT_COMMAS = {"en-US", "en-GB", "es-419", "hi", "ja", "ko", "th", "zh-CN", "zh-TW"}
_TRUTH_VALUES = {
    *("true", "false", "verdadero", "verdadeiro", "falso", "vrai", "faux", "wahr", "falsch")
}
_FORMULA_AFTER_A_SEPARATOR = re.compile(r"""(?<=[,;])(?=[\s"]*[-+=@\uff0d\uff0b\uff1d\uff20])""")


def spreadsheet_card(export: Export, locale: str) -> Card:
    """`locale` is the Discord language of whoever will open the file."""
    listing, key, page, activity = export
    columns = _COLUMNS.get(listing.by, _OF_GAMES)
    header = [_("Rank"), _("Player"), _("Mention"), *(_(name) for name, _read in columns)]
    header += [_("Days played"), _("Last played"), _(RANKINGS[Ranking.SKILL])]
    rows: list[Sequence[object]] = [header]
    for rank, each in page.lines:
        # A spreadsheet would round a bare id to 15 digits. A mention stays text.
        who = as_text(page.names.get(each.user_id, "")), markup.user(each.user_id)
        figures = (read(each) for _name, read in columns)
        days, last_day, skill = activity[each.user_id]
        rows.append([rank, *who, *figures, days, date_of(last_day) if last_day else None, skill])
    lines = [heading(listing)]
    if page.pages > 1:
        lines.append(_("The file holds only the first {most} members.", most=MOST_EXPORTED))
    name = _FILES_WITH_NO_PERIOD.get(listing.by, f"{listing.by}-{key}")
    return Card("\n".join(lines), file=csv_file(name, rows, locale), private=True)


def csv_file(name: str, rows: Iterable[Sequence[object]], locale: str) -> Upload:
    text = io.StringIO()
    csv.writer(text, delimiter="," if locale in _SPLIT_AT_COMMAS else ";").writerows(rows)
    # Without the byte order mark, Excel does not read the file as UTF-8.
    return Upload(f"{name}.csv", text.getvalue().encode("utf-8-sig"))


def as_text(name: str) -> str:
    """Puts an apostrophe before whatever could be read as a formula, a number, a date or a truth
    value. That includes the rest of a name after a separator, should the line be split there."""
    name = _FORMULA_AFTER_A_SEPARATOR.sub("'", " ".join(name.split()))
    is_a_word = name[:1].isalpha() and not any(map(str.isdigit, name))
    return name if not name or (is_a_word and name.casefold() not in _TRUTH_VALUES) else f"'{name}"
