"""Values as JSON. The names of fields and events are the stored format, so they never change."""

import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter
from pydantic_core import to_json

from engine import Phase, events
from engine.events import Event
from engine.validation import shape_errors
from storage.table import Table

FORMAT = 1
T = TypeVar("T")

_EVENTS = {
    name: kind
    for name, kind in vars(events).items()
    if is_dataclass(kind) and isinstance(kind, type) and issubclass(kind, Event)
}
_FIELDS = [field.name for field in fields(Table)]
# The fields before `game` have columns of their own.
_IN_SNAPSHOT = _FIELDS[_FIELDS.index("game") :]


class Undecodable(Exception):
    """The bytes were read, but are not what they should be."""


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


@contextmanager
def decoding() -> Iterator[None]:
    try:
        yield
    except (ValueError, TypeError, LookupError, RecursionError) as error:
        raise Undecodable(f"{type(error).__name__}: {str(error)[:300]}") from None


def to_data(value: object) -> Any:
    kind: type = type(value)
    return _adapter(kind).dump_python(value, mode="json")


def from_data(kind: type[T], data: object) -> T:
    value: T = _adapter(cast(type, kind)).validate_python(data)
    return value


def events_to_data(happened: Iterable[Event]) -> list[dict[str, Any]]:
    return [{"event": type(event).__name__, **vars(event)} for event in happened]


def events_from_data(data: Iterable[Mapping[str, Any]]) -> tuple[Event, ...]:
    return tuple(from_data(_EVENTS[item["event"]], item) for item in data)


def encode(value: object) -> bytes:
    return to_json(to_data(value))


def decode(kind: type[T], stored: bytes) -> T:
    with decoding():
        return from_data(kind, json.loads(stored))


def encode_events(happened: Iterable[Event]) -> bytes:
    return to_json(events_to_data(happened))


def decode_events(stored: bytes) -> tuple[Event, ...]:
    with decoding():
        return events_from_data(json.loads(stored))


def encode_snapshot(table: Table) -> bytes:
    data = _adapter(Table).dump_python(table, mode="json", include=set(_IN_SNAPSHOT) - {"recent"})
    recent = [events_to_data(move) for move in table.recent]
    return to_json({"format": FORMAT, **data, "recent": recent})


def decode_snapshot(stored: bytes, columns: Mapping[str, object]) -> Table:
    with decoding():
        data = json.loads(stored)
        if data["format"] != FORMAT:
            raise ValueError(f"unknown format {data['format']}")
        recent = [events_from_data(move) for move in data["recent"]]
        table = from_data(Table, {**data, **columns, "recent": recent})
        if not _is_playable(table):
            raise ValueError("its parts contradict each other")
        return table


def _is_playable(table: Table) -> bool:
    game = table.game
    return (
        not any(shape_errors(game.board, game.rules))
        and all(0 <= seat < len(table.seats) for seat in (*table.seated, *table.users, table.host))
        and all(0 <= player.square <= game.board.size for player in game.players)
        and (game.phase is Phase.FINISHED or 0 <= game.turn < len(game.players))
    )
