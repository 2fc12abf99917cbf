"""A player's totals in words."""

from bot.text.language import _, ngettext


def tally(wins: int, games: int) -> tuple[str, str, str]:
    return (
        ngettext("{count} win", "{count} wins", wins),
        ngettext("{count} game", "{count} games", games),
        f"{wins / games:.0%}",
    )


def points(count: int) -> str:
    return ngettext("{count} point", "{count} points", count)


def races(count: int) -> str:
    return ngettext("{count} race", "{count} races", count)


def in_a_row(wins: int) -> str:
    return ngettext("{count} in a row", "{count} in a row", wins)


def against_par(turns: int, par: int) -> str:
    if turns < par:
        return _("{turns} under par", turns=par - turns)
    return _("{turns} over par", turns=turns - par) if turns > par else _("on par")


def days_in_a_row(days: int) -> str:
    return "🔥 " + ngettext("{count} day in a row", "{count} days in a row", days)
