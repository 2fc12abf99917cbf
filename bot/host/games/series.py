"""A series: a duel and its rematches."""

from engine.rules import MIN_PLAYERS
from storage.model.match import Match


def score(match: Match) -> dict[int, int]:
    """Each seat's wins so far, this game included. Empty if the game is not a duel.

    Two people at a table with free seats are not in a duel: their rematch is open to others.
    """
    played = [number for number, seat in enumerate(match.seats.all) if seat.played]
    has_computer = any(match.seats[seat].computer for seat in played)
    is_closed = has_computer or match.game.rules.max_players == MIN_PLAYERS
    if len(played) != MIN_PLAYERS or not is_closed:
        return {}
    earlier, winner = dict(enumerate(match.series)), None if match.voided else match.winner
    return {seat: earlier.get(seat, 0) + (seat == winner) for seat in played}
