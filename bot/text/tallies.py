"""A player's totals in words."""

from bot.text.language import ngettext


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


def days_in_a_row(days: int) -> str:
    return "🔥 " + ngettext("{count} day in a row", "{count} days in a row", days)
