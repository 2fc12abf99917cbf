"""Reads boards as people write them: bytes to text, text to rows of tokens, rows to jumps.

It never guesses, and drops no number outside a title or comment.
"""

from bot.boardfile.lines import read_board
from bot.boardfile.text import MAX_BYTES, require_small

__all__ = ["MAX_BYTES", "read_board", "require_small"]
