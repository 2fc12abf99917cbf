"""Reads boards as people write them. It never discards a number to make a line fit.

A file is in one format, whose reader (`data`, `table` or `text`) fills a `Draft`. Each number
goes into the board, numbers a list, or is reported as ignored. Otherwise the file is refused.
"""

import re
import unicodedata

from bot.boardfile import refusals
from bot.boardfile.data import read_data
from bot.boardfile.decoding import as_text, plain_text
from bot.boardfile.draft import Draft
from bot.boardfile.sheets import find_sheet
from bot.boardfile.table import is_header, read_table
from bot.boardfile.text import read_text
from bot.boardfile.trees import find_tree
from engine.board import Board, JumpKind
from engine.problems import BoardError, Problem

__all__ = ["MAX_BYTES", "as_text", "read_board", "read_file", "require_small", "write_board"]

MAX_BYTES = 64 * 1024
MAX_LINES = 5000


def require_small(size: int) -> None:
    if size > MAX_BYTES:
        raise BoardError([Problem("A board file can be at most {most} kB.", most=64)])


def require_few_lines(lines: list[str]) -> None:
    if sum(bool(line.strip(" ,;\t")) for line in lines) > MAX_LINES:
        problem = Problem("A board file can have at most {most} lines.", most=MAX_LINES)
        raise BoardError([problem])


def read_file(source: bytes) -> tuple[Board, tuple[str, ...]]:
    """The board, and what was ignored. Raises `BoardError` for what is broken or ambiguous."""
    require_small(len(source))
    written = plain_text(source)
    # Normalising would turn 10² into 102.
    if raised := re.search(r"\d+[²³¹⁰⁴-⁹₀-₉①-⑳¼-¾]", written):
        raise refusals.refuse(
            refusals.NO_SQUARE, written.count("\n", 0, raised.start()) + 1, raised[0]
        )
    text = unicodedata.normalize("NFKC", written)
    lines = text.split("\n")
    require_few_lines(lines)
    if text.lstrip().startswith(("<?xml", "<board")):
        raise refusals.refuse(refusals.XML)

    draft = Draft()
    if tree := find_tree(lines):
        read_data(tree, draft)
    elif sheet := find_sheet(text, is_header):
        read_table(sheet, draft)
    else:
        read_text(lines, draft)
    return draft.finish()


def read_board(source: bytes) -> Board:
    return read_file(source)[0]


def write_board(board: Board) -> bytes:
    lists = {kind: [f"{j.start}->{j.end}" for j in board.jumps_of(kind)] for kind in JumpKind}
    lines = (f"{kind}s: {', '.join(jumps)}\n" for kind, jumps in lists.items() if jumps)
    return f"size: {board.size}\n{''.join(lines)}".encode()
