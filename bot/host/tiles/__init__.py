"""Tile races: teams, tasks and proofs."""
