"""How players and games are named."""

from bot.chat import markup
from bot.picture import TOKEN_SYMBOLS
from bot.text.language import _
from engine.events import PlayerId
from storage.table import Table


def who(table: Table, player: PlayerId) -> str:
    seat = int(player)
    if table.seats[seat].computer:
        number = sum(earlier.computer for earlier in table.seats[: seat + 1])
        return _("Computer {number}", number=number)
    return markup.user(table.users[seat]) if seat in table.users else _("A former player")


def _token(table: Table, player: PlayerId) -> str:
    """Empty for a player who has left."""
    return next((TOKEN_SYMBOLS[p.token] for p in table.game.players if p.id == player), "")


def with_token(table: Table, player: PlayerId) -> str:
    return f"{_token(table, player)} {who(table, player)}".lstrip()


def briefly(table: Table, player: PlayerId) -> str:
    return _token(table, player) or who(table, player)


def game_title(table: Table) -> str:
    return _(
        "Game {number} · {board}", number=table.number, board=markup.plain(table.game.board.name)
    )
