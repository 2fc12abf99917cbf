"""Parses JSON or YAML into entries that know their lines. Repeated keys are kept."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from bot.boardfile.draft import Quote
from bot.boardfile.records import Entry
from bot.boardfile.refusals import BROKEN_DATA, TOO_DEEP, refuse
from engine.problems import BoardError

_MAX_DEPTH = 12
_QUOTED = r"""(?P<quoted> "(?:\\.|[^"\\\n]){0,500}" | (?<!\w)'[^'\n]{0,500}'(?!\w) )"""
_COMMENT = re.compile(rf"{_QUOTED} | ^\ *\#.* | (?<=\s)\#\ .* | (?<![a-z]:)//.*", re.VERBOSE)
_SIGN = re.compile(rf"{_QUOTED} | [:()]", re.VERBOSE)
_AS_YAML = {":": ": ", "(": "[", ")": "]"}
# Without any of these, YAML is also lines of text, whose reader knows more ways to write a jump.
_NESTING = re.compile(
    r"""
      ^ \ +  [^-\s:][^:\n]* : (\s|$)     # An indented key
    | ^ \ * - \ + [-\[{]                 # A list or a map in a list
    | ^ [^:\n]+ : \ + [\[{|>] (?!\(|\d+:\d)   # A list, a map or a paragraph as a value
    """,
    re.VERBOSE | re.MULTILINE,
)
# The comments are gone before YAML parses, and it would take a spreadsheet's #N/A for one more.
_HIDDEN_HASH = "＃"


@dataclass(frozen=True)
class Tree:
    root: Entry
    comments: list[Quote]


class _NotData(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def find_tree(lines: list[str]) -> Tree | None:
    """The file's data, if it is JSON or YAML."""
    comments, contents = [], []
    for line, text in enumerate(lines, 1):
        comment = next((match for match in _COMMENT.finditer(text) if not match["quoted"]), None)
        contents.append(text[: comment.start()] if comment else text)
        if comment and comment[0].strip("#/ "):
            comments.append(Quote(line, comment[0]))
    source = "\n".join(contents).expandtabs(2)
    is_json = source.lstrip().startswith(("{", "["))
    if is_json:  # YAML wants a space after each colon, and knows no tuples.
        source = _SIGN.sub(lambda match: match["quoted"] or _AS_YAML[match[0]], source)
    elif not _NESTING.search(source):
        return None
    try:
        root = _parse(source)
    except _NotData as error:
        if is_json and '":' in source:
            raise refuse(BROKEN_DATA, error.line) from None
        return None
    return Tree(root, comments) if root.items else None


def _parse(source: str) -> Entry:
    import yaml  # It is slow to import, and most files are text or a table.

    def entry(event: Any, events: Iterator[Any], depth: int) -> Entry:
        line = event.start_mark.line + 1
        if isinstance(event, yaml.AliasEvent):  # So is a line of text such as `*Snakes*`.
            raise _NotData(line)
        if event.anchor or event.tag:
            raise refuse(BROKEN_DATA, line)
        if isinstance(event, yaml.ScalarEvent):
            if event.style is None and event.end_mark and event.end_mark.line >= line:
                raise _NotData(line)  # These are lines of text, which YAML would run together.
            return Entry(line, "", event.value.replace(_HIDDEN_HASH, "#").strip())
        if depth > _MAX_DEPTH:
            raise refuse(TOO_DEEP, line)
        items = []
        while not isinstance(inner := next(events), yaml.CollectionEndEvent):
            items.append(entry(inner, events, depth + 1))
        assert inner.end_mark
        text = source[event.start_mark.index : inner.end_mark.index]
        if isinstance(event, yaml.SequenceStartEvent):
            return Entry(line, "", text, items)
        pairs = zip(items[::2], items[1::2], strict=True)
        keyed = [replace(value, line=key.line, name=key.text) for key, value in pairs]
        return Entry(line, "", text, keyed, is_map=True)

    try:
        events = yaml.parse(source.replace("#", _HIDDEN_HASH), yaml.BaseLoader)
        nodes = (event for event in events if isinstance(event, yaml.NodeEvent))
        documents = [entry(event, events, 0) for event in nodes]
    except BoardError:  # It is a ValueError too.
        raise
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        raise _NotData(mark.line + 1 if mark else 1) from None
    if len(documents) != 1:
        raise refuse(BROKEN_DATA, documents[-1].line if documents else 1)
    return documents[0]
