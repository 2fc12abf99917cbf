"""Parsed data as facts. A table's row and an object are both a field with fields inside."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from bot.boardfile import grammar
from bot.boardfile.facts import TWO_BOARDS, Fact, refuse
from bot.boardfile.grammar import END, KIND, NUMBER, UNKNOWN, label_in
from bot.boardfile.prose import NAME, SETTING, Prose, skip
from bot.boardfile.words import plain

_WRAPPER = re.compile("(?i)config|settings|setup|options|rules|game|level|meta|data|dimensions")
_LOOKS = re.compile("(?i)(tile|cell|square)$")  # Their `size` is in pixels.
_SPAN = re.compile(r"(?i)(start: [01]|end: \d+)(\.00?)?")


class Field(NamedTuple):
    line: int
    key: str
    text: str
    items: Sequence["Field"] = ()

    @property
    def is_number(self) -> bool:
        """A program that keeps its numbers as floats writes 16 as 16.0."""
        return bool(re.fullmatch(r"\d+(\.00?)?", self.text))

    def __str__(self) -> str:
        return f"{self.key}: {self.text}" if self.key else self.text


def is_end(key: str) -> bool:
    return bool(re.fullmatch(f"({KIND})?({END})+({KIND})?", plain(key)))


def read_field(field: Field, label: str) -> Iterator[Fact]:
    is_unknown = re.search(UNKNOWN, plain(field.key)) or (field.items and _LOOKS.match(field.key))
    if is_unknown and not _may_hold_jumps(field, label):
        yield skip(
            str(field), field.line, "" if NAME.match(str(field)) else NAME.sub("", str(field))
        )
        return
    own_label = label_in(plain(re.sub("[._]", " ", field.key))) if field.items else ""
    if own_label.endswith("s"):
        yield Fact("once", field.line, own_label)
    is_numbers = any(not item.key and item.is_number for item in field.items)
    if span := _span_of(field, own_label or label):
        yield from (skip(str(item), item.line, str(item)) for item in span)
        yield from _read_items([item for item in field.items if item not in span], "")
    elif sum(is_end(item.key) for item in field.items) > 1 or any(map(_tells_of_jump, field.items)):
        yield from _read_record(field, own_label or label)
    elif not field.items or (is_numbers and not grammar.step_of(own_label)):
        text = field.text.strip("[]") if field.key.isdigit() else field.text
        key = own_label if own_label and not is_end(field.key) else field.key
        yield from Prose(label).read(str(Field(0, key, text)), field.line)
    else:
        yield from _read_items(field.items, own_label or label)


def _span_of(field: Field, label: str) -> list[Field]:
    """Beside lists of jumps, `start: 1` and `end: 64` are the board's own first and last square."""
    span = [item for item in field.items if _SPAN.fullmatch(str(item))]
    is_whole = span and len(span) == sum(is_end(item.key) for item in field.items)
    is_jump = label or any(plain(str(item)) == "ladder " for item in field.items if not item.items)
    return span if is_whole and not is_jump and any(map(_holds_jumps, field.items)) else []


def _holds_jumps(item: Field) -> bool:
    """As `16: 6`, `jumps: [[16, 6]]` and `snakes: []` do, and `ladder: {color: red}` does not."""
    if item.text in ("[]", "{}"):
        return bool(re.search("(?i)(snake|ladder|jump)s", item.key))
    if re.search(KIND, key := plain(item.key)):
        return bool(item.items and re.search(NUMBER, plain(item.text)))
    if item.key.isdigit():
        return item.is_number
    return bool((not key or _WRAPPER.match(item.key)) and any(map(_holds_jumps, item.items)))


def _tells_of_jump(item: Field) -> bool:
    """As `to: 6`, `ladder: 14` and `type: snake` do, and `source: a book` does not."""
    if re.fullmatch("(?i)type|kind", item.key):
        return bool(label_in(plain(item.text)))
    return bool(re.fullmatch(f"(?!$)(snake |ladder )?({END})*", plain(item.key)) and item.is_number)


def _may_hold_jumps(field: Field, label: str) -> bool:
    """For a key that is unknown. A heading above an indented list may be in any words."""
    words = plain(f"{re.sub('[._]', ' ', field.key)} {field.text}")
    is_wrapper = _WRAPPER.match(field.key) or any(i.key.lower() == "board" for i in field.items)
    if field.items and (is_wrapper or re.search(rf"{KIND}(\( |{END}|{NUMBER})", words)):
        return True
    is_among_jumps = label or re.match(r"- |\d+:", field.text)
    is_setting = SETTING.match(field.key) or NAME.match(str(field))
    return bool(is_among_jumps and re.search(NUMBER, words) and not is_setting)


def _read_items(items: Sequence[Field], label: str) -> Iterator[Fact]:
    if [plain(item.text) for item in items] == ["to ", "from "]:  # A header, as a list.
        raise refuse(grammar.UNCLEAR, items[0].line)
    lists = []
    for item in items:
        facts = list(read_field(item, label.rstrip("s") if item.items else label))
        is_named = any(part.key.lower() == "name" for part in item.items) and not item.key
        is_board = is_named and any(fact.sort == "once" for fact in facts)
        if is_board or (item.items and sum(bool(f.jump and not f.label) for f in facts) > 1):
            lists.append(item)
        yield from facts
    if len(lists) > 1:
        raise refuse(TWO_BOARDS, lists[1].line)


def _read_record(record: Field, label: str) -> Iterator[Fact]:
    """Its ends and its kind make one sentence. If one end has no key, any number may be it."""
    sentence, lists = record.key if record.key.isdigit() else "", []
    filled = [item for item in record.items if item.text not in ("", "null", "None")]
    is_half = len({*re.findall(END, plain(" ".join(item.key for item in record.items)))}) < 2
    for item in filled:
        name, words = plain(item.key), plain(str(item))
        is_kind = len(item.text) > 1 and re.fullmatch(KIND, plain(item.text))
        if is_kind or re.search("(?i)type|kind", item.key):
            sentence = f"{item.text} {sentence}"
        elif not label and re.fullmatch(f"(size |squares )+{NUMBER}", words):
            yield Fact("size", item.line, str(item), grammar.numbers_in(words)[0])
        elif (item.items and re.search(KIND, words)) or (
            re.fullmatch(KIND, name) and not _tells_of_jump(item)
        ):
            lists.append(item)
        elif is_end(item.key) and not is_half and not re.search(NUMBER, plain(item.text)):
            raise refuse(grammar.NO_SQUARE, item.line, item.text)
        elif is_end(item.key) or (is_half and item.is_number and not SETTING.match(item.key)):
            sentence = f"{sentence} {item}" if name else f"{item} {sentence}"
        else:
            yield skip(str(item), item.line)
    yield from grammar.jumps(plain(sentence), label.rstrip("s"), record.line, sentence.strip())
    yield from _read_items(lists, label)
