"""Results, points and the totals that the leaderboard reads."""
