"""Races, their runs and their finals."""
