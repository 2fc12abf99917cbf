"""The messages of a tile race."""
