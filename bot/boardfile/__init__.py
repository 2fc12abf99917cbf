"""Reads boards as people write them. It never guesses, and reports whatever it skips."""

from bot.boardfile.formats import read_board, read_file, write_board
from bot.boardfile.text import MAX_BYTES, as_text, require_small

__all__ = ["MAX_BYTES", "as_text", "read_board", "read_file", "require_small", "write_board"]
