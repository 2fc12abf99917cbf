"""Requests to Discord: how they are made, how they are paced, and how they can fail."""
