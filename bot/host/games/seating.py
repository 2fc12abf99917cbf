"""Hands out a lobby's seats, so that coming and going cannot grow what is stored for ever."""

from bot.host.denial import Denied, Why
from storage.model.match import Match

MOST_SEATS = 40
MOST_LOBBY_CHANGES = 100


def seat_for(match: Match, user_id: int | None) -> int:
    """The seat that this user had, or for None one that a computer left, or else a new one."""
    seats = match.seats
    if user_id is None:
        left = (n for n, seat in enumerate(seats.all) if seat.computer and n not in match.seated)
        return next(left, len(seats.all))
    had = seats.seat_of(user_id)
    return len(seats.all) if had is None else had


def require_room(match: Match, number: int) -> None:
    """Newcomers have a limit of their own, so that one restless member cannot shut them out."""
    is_new = number == len(match.seats.all)
    if number >= MOST_SEATS if is_new else match.edition >= MOST_LOBBY_CHANGES:
        raise Denied(Why.LOBBY_WORN_OUT)
