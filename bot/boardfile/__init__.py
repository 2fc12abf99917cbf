"""Reads boards as people write them. It never guesses, and reports whatever it skips."""

from bot.boardfile.facts import board_of
from bot.boardfile.formats import facts_in
from bot.boardfile.text import MAX_BYTES, as_text, require_small
from engine import Board, JumpKind

__all__ = ["MAX_BYTES", "as_text", "read_board", "read_file", "require_small", "write_board"]


def read_file(source: bytes) -> tuple[Board, tuple[str, ...]]:
    """The board, and what was skipped. Raises `BoardError` for what is broken or ambiguous."""
    return board_of(list(facts_in(source)))


def read_board(source: bytes) -> Board:
    return read_file(source)[0]


def write_board(board: Board) -> bytes:
    lists = {kind: [f"{j.start}->{j.end}" for j in board.jumps_of(kind)] for kind in JumpKind}
    lines = (f"{kind}s: {', '.join(jumps)}\n" for kind, jumps in lists.items() if jumps)
    return f"size: {board.size}\n{''.join(lines)}".encode()
