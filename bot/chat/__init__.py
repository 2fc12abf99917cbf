"""The only part that knows Discord."""
