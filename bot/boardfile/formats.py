"""Parses data with `ast` and tables with `csv`, and hands statements to the reader."""

import ast
import csv
import re
import warnings
from itertools import pairwise

from bot.boardfile.reader import Reader, Reading
from bot.boardfile.refusals import UNCLEAR, refuse
from bot.boardfile.text import QUOTED, lines_of
from bot.boardfile.titles import NAME, SETTING
from bot.boardfile.words import ENDS, KINDS, LISTS, MEASURES, Words, words_of
from engine import Board, JumpKind
from engine.problems import Problem

_WRAPPER = re.compile("(?i)config|settings|setup|options|rules|game|level|meta|data")


def read_file(source: bytes) -> Reading:
    """Raises `BoardError` for a file that is broken or ambiguous, or whose jumps are."""
    lines, reader = lines_of(source), Reader()
    _require_paired_brackets(lines)
    below_title = next((n for n, line in enumerate(lines) if re.match(r"\[?\{|\[$", line)), 0)
    for top in (0, below_title, len(lines)):
        if data := _parse("\n" * top + "\n".join(lines[top:])):
            break
    _read_lines(reader, lines[:top])
    for key, value in data:
        _read_data(reader, key, value, "")
    return reader.finish()


def read_board(source: bytes) -> Board:
    return read_file(source).board


def write_board(board: Board) -> bytes:
    lists = {kind: [f"{j.start}->{j.end}" for j in board.jumps_of(kind)] for kind in JumpKind}
    lines = (f"{kind}s: {', '.join(jumps)}\n" for kind, jumps in lists.items() if jumps)
    return f"size: {board.size}\n{''.join(lines)}".encode()


def _require_paired_brackets(lines: list[str]) -> None:
    unmatched = Problem("Line {line}: the bracket {text} has no partner.")
    opened: list[tuple[int, str]] = []
    for line, text in enumerate(lines, 1):
        for sign in re.findall(r"[()\[\]{}]", re.sub(QUOTED, "", NAME.sub("", text))):
            if sign in "([{":
                opened.append((line, sign))
            elif not opened or opened.pop()[1] + sign not in ("()", "[]", "{}"):
                raise refuse(unmatched, line, sign)
            if len(opened) > 12:
                raise refuse(Problem("Line {line} has too many brackets open."), line)
    if opened:
        raise refuse(unmatched, *opened[-1])


def _parse(text: str) -> list[tuple[str, ast.expr]]:
    """JSON, Python or JavaScript. Unlike `json`, `ast` keeps lines and repeated keys."""
    text = re.sub(r"(?im)^[ \t]*(export )?(const |let |var )?", "", text)
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(re.sub(r"\bfrom(?= ?:)", "From", text))  # A keyword in Python.
        ast.unparse(module)  # Fails now, not later, if it is too deep.
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    data: list[tuple[str, ast.expr]] = []
    for statement in module.body:
        match statement:
            case ast.Assign([ast.Name(key)], ast.Dict() | ast.List() | ast.Constant() as value):
                data.append((key, value))
            case ast.Expr(ast.Dict() | ast.List() as value):
                data.append(("", value))
            case _:
                return []
    return data


def _items(node: ast.expr) -> list[tuple[str, ast.expr]]:
    if isinstance(node, ast.Dict):
        keys = (ast.unparse(key).strip("'") if key else "" for key in node.keys)
        return list(zip(keys, node.values, strict=True))
    return [("", item) for item in getattr(node, "elts", [])]


def _is_end(key: str) -> bool:
    return bool((words := words_of(key)).among(ENDS)) and not words.unknown


def _is_aside(key: str, words: Words, label: str) -> bool:
    """Whether the key is unknown, and holds no part of a board."""
    pairs = pairwise(words.without("-"))
    has_jumps = any(a in KINDS and (b == "(" or isinstance(b, int)) for a, b in pairs)
    has_size = MEASURES.intersection(words if _WRAPPER.match(key) else words[:1])
    return bool(words_of(key).unknown) and not (has_jumps or has_size or (label and words.numbers))


def _read_data(reader: Reader, key: str, node: ast.expr, label: str) -> None:
    text = f"{key}: {ast.unparse(node)}".removeprefix(": ")
    name, items, line = words_of(key), _items(node), node.lineno
    label = reader.heading = [label, *name.among(KINDS)][-1]
    keys = [part for part, _ in items if part]
    is_board = not label and words_of(", ".join(keys)).among(LISTS | MEASURES)
    if items and name.among(LISTS):
        reader.once(key.lower(), line)
    if NAME.match(text) and not items:
        reader.read(text, line)
    elif _is_aside(key, words := words_of(text), label) or (_is_end(key) and not items):
        reader.skip(text, line, Words() if SETTING.match(key) else words)
    elif (items and key.isdigit()) or (any(map(_is_end, keys)) and not is_board):
        fields = [(part or "to", ast.unparse(value)) for part, value in items]
        _read_record(reader, [("from", key), *fields] if key.isdigit() else fields, line)
    elif keys or any(_items(value) for _, value in items):
        for part, value in items:
            before = len(reader.jumps)
            _read_data(reader, part, value, label.rstrip("s"))
            if len(reader.jumps) > before + 1 and not words_of(part).among(KINDS):
                reader.once(id(node), value.lineno)  # Two unnamed lists are two boards.
    else:
        reader.read(text, line)


def _read_record(reader: Reader, fields: list[tuple[str, str]], line: int) -> None:
    """A table's row or an object: one jump, or one of each kind."""
    kept = Words()
    # Beside half a jump, an unknown number may be the other half.
    half = sum(_is_end(key) for key, _ in fields) == 1
    for key, value in fields:
        name, words = words_of(key), words_of(value)
        if not key and words.numbers:
            raise refuse(UNCLEAR, line)
        if words in ([], ["-"], ["null"], ["None"]):
            continue
        if KINDS.issuperset(words) or re.search("(?i)type|kind", key):
            kept[:0] = words
        elif _is_end(key) or (half and value.isdigit() and not SETTING.match(key)):
            kept += name + words
        elif name and (KINDS.issuperset(name) or (name == ["size"] and not reader.heading)):
            if words != [reader.sizes.get("size")]:
                reader.read(f"{key}: {value}", line)
        else:
            reader.skip(f"{key}: {value}", line, Words())
    reader.take_jumps(kept, line)


def _read_lines(reader: Reader, lines: list[str]) -> None:
    """Prose, in which a header starts a table."""
    columns: list[str] = []
    for line, text in enumerate(lines, 1):
        if not text:
            continue
        words, delimiter = words_of(text), max(",;\t|", key=text.count)
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
        cells = cells if delimiter in text else re.findall(r"[^\s:=>→–-]+", text)
        numbers, bare = words.numbers, words.without(",", "-")
        is_header = not numbers and (any(map(_is_end, cells)) or KINDS.issuperset(bare))
        is_row = numbers or (bare[1:] and words.among(KINDS))
        if numbers and words[0] in ENDS and words[1] == "-" and len(bare) == 2 and lines[line:]:
            lines[line] = f"{text} {lines[line]}"  # `from: 3` and `to: 22` may have a line each.
        elif is_header and bare[1:] and ("," in words or ENDS.issuperset(bare)):
            columns = [cell.strip()[:40] for cell in cells[:50]]
        elif columns and is_row and not words.among({"size", "(", *LISTS, *ENDS}):
            _read_record(reader, list(zip(columns + [""] * len(cells), cells, strict=False)), line)
        else:
            for name in re.findall(r"(?i)\b(snakes|ladders|jumps)\W{0,2}[:=] ?[\[{]", text):
                reader.once(name.lower(), line)
            reader.read(text, line)
