"""What counts on the leaderboard."""

from storage.table import Table

FEWEST_HUMANS = 2
FEWEST_EXPECTED_ROLLS = 15
TURNS_BEFORE_A_FORFEIT_COUNTS = 5


def is_long_enough(table: Table) -> bool:
    return round(table.expected_rolls, 6) >= FEWEST_EXPECTED_ROLLS


def would_be_ranked(table: Table) -> bool:
    return is_long_enough(table) and len(table.humans) >= FEWEST_HUMANS


def counts(table: Table) -> bool:
    """For a game that is over."""
    game = table.game
    if not table.ranked or game.winner is None:
        return False
    winner = game.player(game.winner)
    return winner.square == game.board.size or winner.turns >= TURNS_BEFORE_A_FORFEIT_COUNTS
