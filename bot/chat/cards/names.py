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


def with_token(table: Table, player: PlayerId) -> str:
    token = next((p.token for p in table.game.players if p.id == player), None)
    return who(table, player) if token is None else f"{TOKEN_SYMBOLS[token]} {who(table, player)}"


def game_title(table: Table) -> str:
    return _(
        "Game {number} · {board}", number=table.number, board=markup.plain(table.game.board.name)
    )
