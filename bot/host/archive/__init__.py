"""Finished games and races: the history, replays, and records that anyone can verify."""
