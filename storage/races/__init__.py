"""Stored races and runs."""
