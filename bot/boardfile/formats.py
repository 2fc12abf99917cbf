"""Parses each format with its own parser, and hands what it finds to the reader as statements."""

import ast
import csv
import re
import warnings
from collections.abc import Sequence
from typing import NamedTuple

from bot.boardfile.grammar import TWO_BOARDS, UNCLEAR, refuse
from bot.boardfile.reader import ASIDE, NAME, Reader, Reading
from bot.boardfile.text import decode
from bot.boardfile.words import KIND, QUOTED, ROLE, plain, unknown, without_comments
from engine import Board, JumpKind
from engine.problems import Problem

_MAX_DEPTH = 12
_NO_ROW = r"(?i)\bsize\b|^\w+s -|^\(|^(name|title) "
_LIST = rf"{KIND} - [(\d]"
_BOARD_INSIDE = rf"{KIND} - \(|^level .*\b(size|rows) - "
_NUMBERING = (
    r"^\s*\d\d?[.)]\s+(?=\D*\d+\D+\d|[a-zA-Z]{3})"
    r"|(?<=[a-zA-Z] )#?\d\d?:(?=\D+\d+ ?(->|to) ?\d+\W*$)"
)


class Field(NamedTuple):
    line: int
    key: str
    text: str
    inside: Sequence["Field"] = ()

    def __str__(self) -> str:
        value = f"[{', '.join(map(str, self.inside))}]" if self.inside else self.text
        return f"{self.key}: {value}" if self.key else value


def read_file(source: bytes) -> Reading:
    """Raises `BoardError` for a file that is broken or ambiguous, or whose jumps are."""
    text, reader = without_comments(decode(source)), Reader()
    if re.match(r"\s*<[?\w]", text):
        raise refuse(Problem("XML cannot be read. Save the board as JSON, CSV or text."))
    lines = [line and re.sub(_NUMBERING, "", line, count=1) for line in text.split("\n")]
    _require_paired_brackets(lines)
    below_title = next((n for n, line in enumerate(lines) if re.match(r"\[?\{|\[$", line)), 0)
    for top in sorted({0, below_title}):
        if fields := _literals("\n" * top + text.split("\n", top)[-1]):
            break
    _read_lines(reader, lines[:top] if fields else lines)
    _read_fields(reader, fields, reader.heading or "jumps")
    return reader.finish()


def read_board(source: bytes) -> Board:
    return read_file(source).board


def write_board(board: Board) -> bytes:
    lists = {kind: [f"{j.start}->{j.end}" for j in board.jumps_of(kind)] for kind in JumpKind}
    lines = (f"{kind}s: {', '.join(jumps)}\n" for kind, jumps in lists.items() if jumps)
    return f"size: {board.size}\n{''.join(lines)}".encode()


def _literals(text: str) -> list[Field]:
    """JSON, or Python or JavaScript data. Unlike `json`, `ast` keeps lines and repeated keys."""

    def field(key: ast.expr | None, value: ast.expr) -> Field:
        line, name = (key or value).lineno, ast.unparse(key).strip("'") if key else ""
        match value:
            case ast.Dict(keys, values):
                return Field(line, name, "", list(map(field, keys, values)))
            case ast.List(items) | ast.Tuple(items) | ast.Set(items):
                return Field(line, name, "", [field(None, item) for item in items])
        return Field(line, name, ast.unparse(value))

    fields = []
    text = re.sub(r"\bfrom(?= ?:)", "From", text)  # A plain key in JavaScript, but not in Python.
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse(re.sub(r"(?im)^[ \t]*(export )?(const |let |var )?", "", text))
        for statement in module.body:
            match statement:
                case ast.Assign([name], ast.Dict() | ast.List() | ast.Constant() as value):
                    fields.append(field(name, value))
                case ast.Expr(ast.Dict() | ast.List() as value):
                    fields.append(field(None, value))
                case _:
                    return []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    return fields


def _read_fields(reader: Reader, fields: Sequence[Field], label: str) -> None:
    keys = [plain(field.key, code=True) for field in fields]
    if any(re.search(ROLE, key) and not unknown(key) for key in keys):
        _read_record(reader, fields, label)
        return
    lists = 0
    for field, key in zip(fields, keys, strict=True):
        before, kind = len(reader.jumps), re.search(rf"{KIND}$", key)
        nested = any(inner.key or inner.inside for inner in field.inside)
        if kind and field.inside and kind[0][-1] == "s":
            reader.once(field.key.lower(), field.line)
        if re.fullmatch(KIND, plain(field.text)) and not key:
            label = plain(field.text)
        elif nested and re.search(ASIDE, key) and re.search(_BOARD_INSIDE, plain(str(field))):
            _read_fields(reader, field.inside, label)
        elif re.search(ASIDE, key) or NAME.match(f"{field.key}:"):
            if key.lower() == "name" and label == "jumps":
                reader.once("name", field.line)
            reader.skip(str(field))
        elif field.inside and key.isdigit():
            ends = [inner._replace(key=inner.key or "to") for inner in field.inside]
            _read_record(reader, [Field(field.line, "from", key), *ends], label)
        elif nested and (kind or not unknown(key) or re.search(_LIST, plain(str(field)))):
            _read_fields(reader, field.inside, kind[0].rstrip("s") if kind else label)
        elif kind or not (unknown(key) or re.match("(?i)board", field.key)):
            value = field._replace(key="") if kind else field
            reader.read(f"{kind[0] if kind else label}: {value}", field.line)
        else:
            reader.read(str(field), field.line)
        lists += not kind and len(reader.jumps) - before > 1
        if lists > 1:
            raise refuse(TWO_BOARDS, field.line)


def _read_record(reader: Reader, fields: Sequence[Field], label: str) -> None:
    """One jump, or one of each kind under keys such as `snake head` and `ladder top`."""
    ends, others = [], []
    for field in fields:
        key, value = plain(field.key), plain(field.text)
        if re.search(ROLE, key) and not unknown(key):
            ends += [str(field)] if field.inside or value not in ("", "-", "null", "None") else []
        elif (value and re.search("(?i)type|kind", field.key)) or re.fullmatch(KIND, value):
            label = field.text
        elif key == "size" and label in ("", "jumps"):
            if (size := reader.sizes.get("size")) is None or str(size[0]) != value:
                reader.read(str(field), field.line)
        elif re.search(KIND, key) if field.inside else re.search(r"\d", value) and not field.key:
            raise refuse(UNCLEAR, field.line)
        elif re.fullmatch(KIND, key):
            reader.read(str(field), field.line)
        elif value or field.inside:
            others.append(field)
    for field in others:
        # Beside half a jump, an unknown number may be the other half.
        half = len(ends) == 1 and field.text.strip().isdigit() and not re.search(ASIDE, field.key)
        ends.append(str(field)) if half else reader.skip(str(field))
    if ends:
        reader.take_jumps(plain(f"{label} {', '.join(ends)}"), fields[0].line)


def _read_lines(reader: Reader, lines: list[str]) -> None:
    """Prose, in which a header starts a table of CSV or its kin."""
    columns: list[str] = []
    held = ""
    for line, text in enumerate([*lines, ""], 1):
        words = plain(text)
        if not words and not held:
            continue
        if not held and re.fullmatch(rf"(\( )?{ROLE} - \d+( ,)?", words):
            held = text + " "  # `from: 3` and `to: 22` may have a line each.
            continue
        text, held, line = held + text, "", line - bool(held)
        delimiter = max(",;\t|", key=text.count)
        cells = next(csv.reader([text], delimiter=delimiter, skipinitialspace=True), [])
        if delimiter not in text:
            cells = re.findall(r"(?i)(?:(?:snake|ladder) (?=[a-z]))?[^\s:=>→–-]+", text)
        filled, roles = [cell for cell in map(plain, cells) if cell], re.findall(ROLE, words)
        named = (roles or not re.sub(rf"{KIND}|[, ]", "", words)) and delimiter in text
        named = named or (len(roles) == 2 and not unknown(words))
        no_row = re.search(_NO_ROW, words) or (roles and delimiter not in text)
        if len(filled) > 1 and not re.search(r"\d|#|\w -", words) and named:
            columns = [cell.strip()[:40] for cell in cells[:50]]
        elif columns and re.search(rf"\d|#|^{KIND} , \w", words) and not no_row:
            keys = columns + [""] * len(cells)
            row = [Field(line, key, cell) for key, cell in zip(keys, cells, strict=False)]
            _read_record(reader, row, reader.heading)
        else:
            if re.fullmatch(rf"{KIND}[-, ]*", words) and re.search("(?i)head|top", str(columns)):
                columns = []  # They were another kind's.
            for name in re.findall(r"(?i)\b(snakes|ladders|jumps)\W{0,2}[:=] ?[\[{]", text):
                reader.once(name.lower(), line)
            reader.read(text, line)


def _require_paired_brackets(lines: list[str]) -> None:
    unmatched = Problem("Line {line}: the bracket {text} has no partner.")
    opened: list[tuple[int, str]] = []
    for line, text in enumerate(lines, 1):
        for sign in text and re.findall(r"[()\[\]{}]", re.sub(QUOTED, "", NAME.sub("", text))):
            if sign in "([{":
                opened.append((line, sign))
            elif not opened or opened.pop()[1] + sign not in ("()", "[]", "{}"):
                raise refuse(unmatched, line, sign)
            if len(opened) > _MAX_DEPTH:
                raise refuse(Problem("Line {line} has too many brackets open."), line)
    if opened:
        raise refuse(unmatched, *opened[-1])
