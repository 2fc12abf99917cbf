"""The commands and buttons of a tile race."""
