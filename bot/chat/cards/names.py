"""How players and games are named."""

from bot.chat import markup
from bot.picture import TOKEN_SYMBOLS
from bot.text.language import _
from engine.events import PlayerId
from storage.model.match import Match


def who(match: Match, player: PlayerId) -> str:
    seat = int(player)
    if match.seats[seat].computer:
        number = sum(earlier.computer for earlier in match.seats.all[: seat + 1])
        return _("Computer {number}", number=number)
    return (
        markup.user(match.seats.users[seat]) if seat in match.seats.users else _("A former player")
    )


def _token(match: Match, player: PlayerId) -> str:
    """Empty for a player who has left."""
    return next((TOKEN_SYMBOLS[p.token] for p in match.game.players if p.id == player), "")


def with_token(match: Match, player: PlayerId) -> str:
    return f"{_token(match, player)} {who(match, player)}".lstrip()


def briefly(match: Match, player: PlayerId) -> str:
    return _token(match, player) or who(match, player)


def game_title(match: Match) -> str:
    return _(
        "Game {number} · {board}", number=match.number, board=markup.plain(match.game.board.name)
    )
