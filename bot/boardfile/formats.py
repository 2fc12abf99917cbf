"""Parses data with `ast` and tables with `csv`, and hands statements to the reader."""

import ast
import csv
import re
import warnings
from contextlib import suppress
from itertools import pairwise

from bot.boardfile.grammar import UNCLEAR
from bot.boardfile.reader import Reader
from bot.boardfile.text import NAME, blocks, refuse
from bot.boardfile.titles import SETTING
from bot.boardfile.words import ENDS, KINDS, LISTS, MEASURES, Words, words_of
from engine import Board, JumpKind

_DATA = re.compile(r"(?is)(?:export |default |const |let |var )*(?:([\w.]+) *[:=] *)?([(\[{].*)")
_WRAPPER = re.compile("(?i)config|settings|setup|options|rules|game|level|meta|data")


def read_file(source: bytes) -> tuple[Board, tuple[str, ...]]:
    """The board, and what was skipped. Raises `BoardError` for what is broken or ambiguous."""
    reader = Reader()
    columns: list[str] = []
    for first, lines in blocks(source):
        key, node = _parse("\n".join(lines), first)
        if _items(node):
            heading = "" if key else reader.heading
            _read_data(reader, key, node, heading)
            reader.heading = heading
        else:
            for reader.line, text in enumerate(lines, first):
                columns = _read_line(reader, text, columns)
    return reader.finish()


def read_board(source: bytes) -> Board:
    return read_file(source)[0]


def write_board(board: Board) -> bytes:
    lists = {kind: [f"{j.start}->{j.end}" for j in board.jumps_of(kind)] for kind in JumpKind}
    lines = (f"{kind}s: {', '.join(jumps)}\n" for kind, jumps in lists.items() if jumps)
    return f"size: {board.size}\n{''.join(lines)}".encode()


def _parse(text: str, line: int) -> tuple[str, ast.expr]:
    """JSON, Python or JavaScript. Unlike `json`, `ast` keeps lines and repeated keys."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        if data := _DATA.match(text.strip().rstrip(";,")):
            # To Python, `from` is a keyword, and an error cell would be a comment.
            code = re.sub(r"\bfrom(?= ?:)", "From", data[2]).replace("#", r"\x23")
            with warnings.catch_warnings(action="ignore"):
                node = ast.parse(code, mode="eval").body
            ast.unparse(node)  # Fails now, not later, if it is too deep.
            return data[1] or "", ast.increment_lineno(node, line - 1)
    return "", ast.expr()


def _items(node: ast.expr) -> list[tuple[str, ast.expr]]:
    if isinstance(node, ast.Dict):
        keys = (ast.unparse(key).strip("'") if key else "" for key in node.keys)
        return list(zip(keys, node.values, strict=True))
    return [("", item) for item in getattr(node, "elts", [])]


def _is_end(key: str) -> bool:
    return bool((words := words_of(key)).among(ENDS)) and not words.unknown


def _is_aside(key: str, words: Words, label: str) -> bool:
    """Whether the key is unknown, and holds no part of a board."""
    has_jumps = any(a in KINDS and (b == "(" or isinstance(b, int)) for a, b in pairwise(words))
    has_size = MEASURES.intersection(words if _WRAPPER.match(key) else words[:1])
    is_unknown = words_of(key).unknown and not (has_jumps or has_size or (label and words.numbers))
    return bool(is_unknown) or (_is_end(key) and "(" not in words)


def _read_data(reader: Reader, key: str, node: ast.expr, label: str) -> None:
    text = f"{key}: {ast.unparse(node)}".removeprefix(": ")
    name, items, reader.line = words_of(key), _items(node), node.lineno
    label = reader.heading = [label, *name.among(KINDS)][-1]
    keys = [part for part, _ in items if part]
    is_board = not label and words_of(", ".join(keys)).among(LISTS | MEASURES)
    if items and name.among(LISTS):
        reader.once(key.lower())
    if _is_aside(key, words := words_of(text), label) and (items or not NAME.match(text)):
        reader.skip(text, Words() if SETTING.match(key) else words)
    elif (items and key.isdigit()) or (any(map(_is_end, keys)) and not is_board):
        fields = [(part or "to", ast.unparse(value)) for part, value in items]
        _read_record(reader, [("from", key), *fields] if key.isdigit() else fields)
    elif keys or any(_items(value) for _, value in items):
        for part, value in items:
            before = len(reader.jumps)
            _read_data(reader, part, value, label.rstrip("s"))
            if len(reader.jumps) > before + 1 and not words_of(part).among(KINDS):
                reader.once(f"in {node.lineno}:{node.col_offset}")  # Two unnamed lists.
    else:
        reader.read(text)


def _read_record(reader: Reader, fields: list[tuple[str, str]]) -> None:
    """A table's row or an object: one jump, or one of each kind."""
    kept = Words()
    # Beside half a jump, an unknown number may be the other half.
    half = sum(_is_end(key) for key, _ in fields) == 1
    for key, value in fields:
        name, words = words_of(key), words_of(value)
        if not key and words.numbers:
            raise refuse(UNCLEAR, reader.line)
        if words in ([], ["null"], ["None"]):
            continue
        if KINDS.issuperset(words) or re.search("(?i)type|kind", key):
            kept[:0] = words
        elif _is_end(key) or (half and value.isdigit() and not SETTING.match(key)):
            kept += name + words
        elif not name or not (KINDS.issuperset(name) or (name == ["size"] and not reader.heading)):
            reader.skip(f"{key}: {value}", Words())
        elif words != [reader.sizes.get("size")]:
            reader.read(f"{key}: {value}")
    reader.take_jumps(kept)


def _read_line(reader: Reader, text: str, columns: list[str]) -> list[str]:
    """Prose, in which a header starts a table. Returns the columns for the next line."""
    words, delimiter = words_of(text), max(",;\t|", key=text.count)
    cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
    cells = cells if delimiter in text else re.findall(r"[^\s:=>→–-]+", text)
    is_header = any(map(_is_end, cells)) or KINDS.issuperset(words)
    if is_header and words[1:] and not words.numbers and (delimiter in text or {*words} <= ENDS):
        return [cell.strip()[:40] for cell in cells[:50]]
    is_row = words.numbers or (words[1:] and words.among(KINDS))
    if columns and is_row and not words.among({"size", "(", *LISTS, *ENDS}):
        _read_record(reader, list(zip(columns + [""] * len(cells), cells, strict=False)))
    else:
        for name in re.findall(r"(?i)\b(snakes|ladders|jumps)\W{0,2}[:=] ?[\[{]", text):
            reader.once(name.lower())
        reader.read(text)
    return columns
