"""Parses JSON, YAML, and a map or a list pasted from a program, all with PyYAML."""

import re
from dataclasses import replace

import yaml

from bot.boardfile.comments import QUOTED
from bot.boardfile.records import Field
from bot.boardfile.refusals import SOURCE_CODE, TOO_DEEP, refuse
from bot.boardfile.text import MAX_DEPTH

_NOT_YAML = re.compile(rf"(?P<quoted>{QUOTED}) | => | [:=()]", re.VERBOSE)
_TUPLE_AS_LIST = {"(": "[", ")": "]"}
# The comments are gone by now, and YAML would take a spreadsheet's #N/A for one more.
_HIDDEN_HASH = "＃"


class NotData(Exception):
    def __init__(self, line: int) -> None:
        self.line = line


def parse_literal(name: str, source: str, line: int) -> Field:
    """YAML wants a space after each colon, and knows no `=`, `=>` or tuples."""
    source = _NOT_YAML.sub(lambda sign: sign["quoted"] or _TUPLE_AS_LIST.get(sign[0], ": "), source)
    return replace(parse_yaml(source.rstrip(";, \t\n"), line), name=name)


def parse_yaml(source: str, line: int) -> Field:
    source = source.expandtabs(2).replace("#", _HIDDEN_HASH)
    try:
        events = list(yaml.parse(source, yaml.BaseLoader))
    except (yaml.YAMLError, ValueError, OverflowError) as error:
        mark = getattr(error, "problem_mark", None)
        raise NotData(line + (mark.line if mark else 0)) from None
    if sum(isinstance(event, yaml.DocumentStartEvent) for event in events) != 1:
        raise NotData(line)
    return _Tree(source, line, events).field()


class _Tree:
    """Builds fields from PyYAML's events, which keep repeated keys and know their lines."""

    def __init__(self, source: str, line: int, events: list[yaml.Event]) -> None:
        self._source, self._first_line = source.replace(_HIDDEN_HASH, "#"), line
        # Reversed, to be popped, and without the starts of the stream and of its document.
        self._events = events[:1:-1]

    def field(self, depth: int = 0) -> Field:
        event = self._events.pop()
        assert event.start_mark and event.end_mark
        line = self._first_line + event.start_mark.line
        if isinstance(event, yaml.AliasEvent):  # It could repeat any amount of data.
            raise refuse(SOURCE_CODE, line)
        if isinstance(event, yaml.ScalarEvent):
            if event.style is None and event.end_mark.line > event.start_mark.line:
                raise NotData(line)  # These are lines of text, which YAML would run together.
            return Field(line, "", event.value.replace(_HIDDEN_HASH, "#").strip())
        if depth > MAX_DEPTH:
            raise refuse(TOO_DEEP, line)
        items = []
        while not isinstance(self._events[-1], yaml.CollectionEndEvent):
            items.append(self.field(depth + 1))
        end = self._events.pop().end_mark
        assert end
        text = self._source[event.start_mark.index : end.index]
        if isinstance(event, yaml.SequenceStartEvent):
            return _list(line, text, items)
        keys, values = items[::2], items[1::2]
        if keys and ":" not in text:  # A list in braces: {16, 6}
            return Field(line, "", text, keys)
        entries = zip(keys, values, strict=True)
        keyed = [replace(value, line=key.line, name=key.text) for key, value in entries]
        return Field(line, "", text, keyed, is_map=True)


def _list(line: int, text: str, items: list[Field]) -> Field:
    """Some languages write a map in square brackets: [16 => 6, 47 => 26]."""
    are_entries = all(item.is_map and not item.text.startswith("{") for item in items)
    if items and are_entries and text.startswith("["):
        entries = [entry for item in items for entry in item.items or ()]
        return Field(line, "", text, entries, is_map=True)
    return Field(line, "", text, items)
