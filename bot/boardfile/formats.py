"""Tells a file's formats apart. PyYAML parses the data, JSON and code too, and `csv` the tables."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress

import yaml

from bot.boardfile.facts import Fact, refuse
from bot.boardfile.fields import Field, is_end, read_field
from bot.boardfile.grammar import END, KIND, MEASURE, NUMBER, UNCLEAR
from bot.boardfile.prose import NAME, Prose
from bot.boardfile.words import QUOTED, lines_of, plain
from engine.problems import Problem

_UNMATCHED = Problem("Line {line}: the bracket {text} has no partner.")
_HALVES = re.compile(rf"({END})({NUMBER}(, )?)+\n(?!\1){END}({NUMBER}(, )?)+")
# What comes before a literal: `snakes: `, or `int[][] snakes = new int[][] `.
_DECLARATION = r"[^={\d\n]*=([^\[{(\d]|\[[a-z]*\])*(?=[\[{(])|[^\[{(\d\n]*(?=[\[{])"


def facts_in(text: str) -> Iterator[Fact]:
    if re.search("[\0-\x08\x0e-\x19\x1b\x1f]", text):
        raise refuse(Problem("This is not a text file. Save the board as JSON, CSV or text."))
    if re.match(r"\s*<[?\w]", text):
        raise refuse(Problem("XML cannot be read. Save the board as JSON, CSV or text."))
    prose, columns = Prose(), list[str]()
    for field in _fields(lines_of(text)):
        if field.items and (not prose.legends or re.search("(?i)[a-z]", str(field))):
            yield from read_field(field, "" if field.key else prose.heading)
        elif header := _header(field.text):
            columns = header
        elif columns and (row := _row(field, columns)):
            yield from read_field(row, prose.heading)
            prose.has_jumps = True
        else:
            yield from prose.read(field.text, field.line)


def _fields(lines: list[str]) -> list[Field]:
    """One for each block of data and each other line. `from: 3` and `to: 22` make one line."""
    fields: list[Field] = []
    for first, block in _blocks(lines):
        if data := _parse("\n".join(block), first):
            fields.append(data)
            continue
        for line, text in enumerate(block, first):
            if fields and _HALVES.fullmatch(f"{plain(fields[-1].text)}\n{plain(text)}"):
                text = f"{fields.pop().text} {text.strip()}"
            fields += [Field(line, "", text)] if text.strip() else []
    return fields


def _blocks(lines: list[str]) -> Iterator[tuple[int, list[str]]]:
    """A line runs on through its brackets, and through what is indented or listed below it."""
    first, opened = 1, list[tuple[int, str]]()
    for line, text in enumerate(lines, 1):
        if not opened and re.match(r"[^ \t-]|[^:]*=", text):
            yield first, lines[first - 1 : line - 1]
            first = line
        for sign in re.findall(r"[][(){}]", re.sub(QUOTED, "", NAME.sub("", text))):
            if sign in "([{":
                opened.append((line, sign))
            elif not opened or opened.pop()[1] + sign not in ("()", "[]", "{}"):
                raise refuse(_UNMATCHED, line, sign)
            if len(opened) > 12:
                raise refuse(Problem("Line {line} has too many brackets open."), line)
    if opened:
        raise refuse(_UNMATCHED, *opened[-1])
    yield first, lines[first - 1 :]


def _parse(text: str, line: int) -> Field | None:
    key, text = "", text.rstrip(";, \t\n")
    if declaration := re.match(_DECLARATION, text):
        key, text = re.split("(?<!:):(?!:)|=", declaration[0])[0].strip(), text[declaration.end() :]
    elif not re.match(r"\s*-|.*:\s*\n", text):
        return None
    # To YAML an error cell is a comment, an anchor repeats any amount, and depth is unlimited.
    if not re.search(r"\d", text) or re.search(r"#|&\w|[ -]{80}", re.sub(QUOTED, "", text)):
        return None
    # It wants a space after a colon, and has no tabs, `=` or tuples.
    text = re.sub(rf"({QUOTED})|=>|[:=]", lambda sign: sign[1] or ": ", text.expandtabs(2))
    with suppress(yaml.YAMLError, RecursionError, OverflowError, UnicodeError):
        root = yaml.compose(text.translate(str.maketrans("()", "[]")), yaml.BaseLoader)
        return _field(key, root, text, line) if isinstance(root, yaml.CollectionNode) else None
    return None


def _field(key: str, node: yaml.Node, source: str, first: int) -> Field:
    text = source[node.start_mark.index : node.end_mark.index].strip("\"'")
    if isinstance(node, yaml.ScalarNode) and "\n" in text:
        raise yaml.YAMLError("These are lines of prose.")
    values = node.value if isinstance(node, yaml.SequenceNode) else ()
    items = [_field("", value, source, first) for value in values]
    for name, value in node.value if isinstance(node, yaml.MappingNode) else ():
        named = _field("", name, source, first)
        item = _field(named.text, value, source, first)
        items.append(item if item.text else named)  # As in Java's `{27, 5}`.
    return Field(first + node.start_mark.line, key, text, items)


def _cells(text: str) -> list[str]:
    delimiter = max(",;\t|", key=text.count)
    if delimiter not in text:
        return re.findall(r'[^\s:=>→–"-]+', text)
    return [*map(str.strip, next(csv.reader([text], delimiter=delimiter, skipinitialspace=True)))]


def _header(text: str) -> list[str]:
    cells = [cell[:40] for cell in _cells(text)[:50]]
    is_kinds = re.fullmatch(f"({KIND}){{2,}}", "".join(map(plain, cells)))
    is_header = re.search("[,;\t|]", text) and not re.search(r"\d|\([^),]*,[^),]*\)\W*$", text)
    return cells if is_header and (is_kinds or any(map(is_end, cells))) else []


def _row(line: Field, columns: list[str]) -> Field | None:
    cells, words = _cells(line.text), re.sub(MEASURE, "", plain(line.text))
    if len(cells) < 2 or not re.search(f"{NUMBER}|^{KIND}“", words):
        return None
    if re.search(r"\d", "".join(cells[len(columns) :])):
        raise refuse(UNCLEAR, line.line)
    width = max(place for place, key in enumerate(columns, 1) if key)
    items = [
        Field(line.line, key or "id", cell)
        for key, cell in zip(columns[:width], cells, strict=False)
    ]
    return line._replace(items=[*items, Field(line.line, "", " ".join(cells[width:]).strip())])
