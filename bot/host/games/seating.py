"""Assigns seat numbers, with limits so that endless joining and leaving cannot bloat a stored
lobby."""

from bot.host.denial import Denied, Why
from storage.model.match import Match

MOST_SEATS = 40
MOST_LOBBY_CHANGES = 100


def seat_for(match: Match, user_id: int | None) -> int:
    """The seat that this user had before, or else a new one.

    A `user_id` of None is a computer, which reuses any seat that a computer has left.
    """
    seats = match.seats
    if user_id is None:
        left = (n for n, seat in enumerate(seats.all) if seat.computer and n not in match.seated)
        return next(left, len(seats.all))
    had = seats.seat_of(user_id)
    return len(seats.all) if had is None else had


def require_room(match: Match, number: int) -> None:
    """Refuse a new seat past `MOST_SEATS`, and a reused seat past `MOST_LOBBY_CHANGES`.

    The limits are separate so that one member who keeps leaving and rejoining cannot shut newcomers
    out.
    """
    is_new = number == len(match.seats.all)
    if number >= MOST_SEATS if is_new else match.edition >= MOST_LOBBY_CHANGES:
        raise Denied(Why.LOBBY_WORN_OUT)
