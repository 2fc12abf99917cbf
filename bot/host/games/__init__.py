"""Games in channels: lobbies, the path of a move, and the time limits of a turn."""
