"""What counts on the leaderboard."""

from storage.model.match import Match
from storage.model.records import Standing

GAMES_FOR_A_RATE = 5
FEWEST_HUMANS = 2
FEWEST_EXPECTED_ROLLS = 15
TURNS_BEFORE_A_FORFEIT_COUNTS = 5


def is_long_enough(match: Match) -> bool:
    return round(match.forecast.expected_rolls, 6) >= FEWEST_EXPECTED_ROLLS


def would_be_ranked(match: Match) -> bool:
    return is_long_enough(match) and len(match.humans) >= FEWEST_HUMANS


def counts(match: Match) -> bool:
    """For a game that is over."""
    game = match.game
    if not match.ranked or game.winner is None:
        return False
    winner = game.player(game.winner)
    return winner.square == game.board.size or winner.turns >= TURNS_BEFORE_A_FORFEIT_COUNTS


def score(standing: Standing, match: Match) -> Standing:
    """A player's standing after a game that counts."""
    won, winner = match.seats.seat_of(standing.user_id) == match.game.winner, match.game.current
    games, wins, fastest = standing.games + 1, standing.wins + won, standing.fastest
    streak = standing.streak + 1 if won else 0
    # A win by forfeit is no race time.
    if won and winner.square == match.game.board.size:
        fastest = min(winner.turns, fastest or winner.turns)
    rate = wins / games if games >= GAMES_FOR_A_RATE else None
    best_streak = max(standing.best_streak, streak)
    return Standing(standing.user_id, games, wins, streak, best_streak, rate, fastest)
