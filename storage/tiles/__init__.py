"""Stored tile races."""
