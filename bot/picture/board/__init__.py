"""The board itself, which is painted once and kept."""
