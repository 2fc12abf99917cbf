"""What reaches across games, races and the league: bans, voiding and erasure."""
