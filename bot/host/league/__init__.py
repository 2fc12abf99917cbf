"""The leaderboard, players' statistics and champions."""
