"""Reads boards as people write them. It never guesses, and reports whatever it skips."""

from bs4 import UnicodeDammit

from bot.boardfile.formats import facts_in
from bot.boardfile.placing import board_of
from engine.board import Board, JumpKind
from engine.problems import BoardError, Problem

MAX_BYTES = 64 * 1024


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise BoardError([Problem("A board file can be at most {most} kB.", most=64)])


def as_text(source: bytes) -> str:
    return UnicodeDammit(source, user_encodings=["utf-8", "windows-1252"]).unicode_markup or ""


def read_file(source: bytes) -> tuple[Board, tuple[str, ...]]:
    """The board, and what was skipped. Raises `BoardError` for what is broken or ambiguous."""
    require_small(len(source))
    return board_of(facts_in(as_text(source)))


def read_board(source: bytes) -> Board:
    return read_file(source)[0]


def write_board(board: Board) -> bytes:
    lists = {kind: [f"{j.start}->{j.end}" for j in board.jumps_of(kind)] for kind in JumpKind}
    lines = (f"{kind}s: {', '.join(jumps)}\n" for kind, jumps in lists.items() if jumps)
    return f"size: {board.size}\n{''.join(lines)}".encode()
