"""What a list says of a match, read without decoding its snapshot."""

from dataclasses import dataclass

from engine.events import PauseCause, PlayerId
from storage.model.match import Place
from storage.model.seats import Seats


@dataclass(frozen=True, slots=True, kw_only=True)
class Summary:
    id: int
    number: int
    place: Place
    phase: str
    live_id: int | None
    ended_at: float | None
    board_name: str
    seats: Seats
    pause_cause: PauseCause | None
    winner: PlayerId | None
    forfeit: bool
    points: int | None
    voided: bool
    final_of: int | None
    title: str | None
    has_levels: bool  # Earlier releases did not list the levels of a game's computers.
