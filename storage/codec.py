"""Values as JSON. The names of fields and events are the stored format, so they never change."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, fields, is_dataclass
from functools import cache, lru_cache
from typing import Any, TypeVar, cast

from pydantic import TypeAdapter
from pydantic_core import from_json, to_json

from engine import Board, Game, Phase, Rules, events
from engine.analysis.validation import shape_errors
from engine.dice import Throws
from engine.events import Event, PauseCause, PlayerId
from engine.run import Turn
from engine.strategy import Level
from storage.errors import NewerFormat
from storage.model.clock import Clock, LobbyClock, PauseClock, TurnClock
from storage.model.match import Forecast, Match, Messages, PauseNote, Place
from storage.model.seats import Review, Seat, Seats, Story, Swing, TurningPoint
from storage.model.settings import ServerSettings
from storage.model.summary import Summary

FORMAT = 1
T = TypeVar("T")

_EVENTS = {
    name: kind
    for name, kind in vars(events).items()
    if is_dataclass(kind) and isinstance(kind, type) and issubclass(kind, Event)
}


@dataclass(slots=True, kw_only=True)
class _Snapshot:
    """What a match stores as JSON. The rest of it has columns of its own."""

    format: int = FORMAT
    game: Game
    expected_rolls: float
    lengths: tuple[int, ...]
    timer: int
    seats: tuple[Seat, ...]
    host: int
    start_id: int | None
    ranked: bool
    counted: bool
    edition: int
    fresh: int
    swing: Swing | None
    clock_used: float
    pinged_step: int | None
    host_pauses: int
    can_post: bool
    recent: list[Any]
    final_of: int | None = None
    may_rank: bool = True
    turning_point: TurningPoint | None = None
    rematch_of: int | None = None
    title: str | None = None
    series: tuple[int, ...] = ()
    starts_itself: bool = False


@dataclass(slots=True)
class _Summary:
    board: str
    seats: int
    computers: list[int]
    played: list[int]
    pause_cause: PauseCause | None
    winner: PlayerId | None
    forfeit: bool
    levels: dict[int, Level] | None = None


@dataclass(slots=True)
class Play:
    """What a run stores as JSON."""

    turns: tuple[Turn, ...]
    throws: Throws
    review: Review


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


def events_from_data(data: Sequence[Mapping[str, Any]]) -> tuple[Event, ...]:
    if any(item["event"] not in _EVENTS for item in data):
        raise NewerFormat
    return tuple(from_data(_EVENTS[item["event"]], item) for item in data)


def encode(value: object) -> bytes:
    return to_json(to_data(value))


def decode(kind: type[T], stored: bytes) -> T:
    return cast(T, _decode_board(stored)) if kind is Board else _decode(kind, stored)


def _decode(kind: type[T], stored: bytes) -> T:
    with decoding():
        return from_data(kind, json.loads(stored))


def decode_play(stored: bytes) -> Play:
    return decode(Play, stored)


@lru_cache(maxsize=32)
def _decode_board(stored: bytes) -> Board:
    """Cached, because decoding a large board takes milliseconds, and games that use one `Board`
    object also reuse what it has cached."""
    return _decode(Board, stored)


def encode_events(happened: Iterable[Event]) -> bytes:
    return to_json(events_to_data(happened))


def decode_events(stored: bytes) -> tuple[Event, ...]:
    with decoding():
        return events_from_data(json.loads(stored))


def encode_snapshot(match: Match) -> bytes:
    clock = match.clock
    snapshot = _Snapshot(
        game=match.game,
        expected_rolls=match.forecast.expected_rolls,
        lengths=match.forecast.lengths,
        timer=clock.timer,
        seats=match.seats.all,
        host=match.seats.host,
        start_id=match.start_id,
        ranked=match.ranked,
        counted=match.counted,
        edition=match.edition,
        fresh=match.story.fresh,
        swing=match.story.swing,
        clock_used=clock_columns(clock)[1],
        pinged_step=clock.pinged_step,
        host_pauses=clock.host_pauses,
        can_post=clock.can_post,
        recent=[events_to_data(move) for move in match.story.recent],
        final_of=match.final_of,
        may_rank=match.may_rank,
        turning_point=match.story.turning_point,
        rematch_of=match.rematch_of,
        title=match.title,
        series=match.series,
        starts_itself=match.starts_itself,
    )
    return _adapter(_Snapshot).dump_json(snapshot)


def clock_columns(clock: Clock) -> tuple[float, float]:
    """The stored `since` and `clock_used`.

    Lobby, turn and pause clocks all use these two fields.
    """
    match clock.running:
        case LobbyClock(since, used) | PauseClock(since, used):
            return since, used
        case TurnClock(since):
            return since, 0


def encode_settings(settings: ServerSettings) -> bytes:
    return _adapter(ServerSettings).dump_json(settings, exclude={"damaged"})


def decode_settings(stored: bytes) -> ServerSettings:
    """Keeps every value that can be read, so that one bad one does not stop a server."""
    names = [field.name for field in fields(ServerSettings) if field.name != "damaged"]
    sound = {}
    for name in names:
        with suppress(Undecodable), decoding():
            given = {key: value for key, value in {**json.loads(stored)}.items() if key == name}
            sound[name] = getattr(from_data(ServerSettings, given), name)
    return ServerSettings(**sound, damaged=tuple(name for name in names if name not in sound))


def encode_summary(match: Match) -> bytes:
    game, seats = match.game, list(enumerate(match.seats.all))
    forfeit = game.winner is not None and game.player(game.winner).square < game.board.size
    computers = [number for number, seat in seats if seat.computer]
    played = [number for number, seat in seats if seat.played]
    summary = _Summary(
        game.board.name, len(seats), computers, played, game.pause_cause, game.winner, forfeit
    )
    summary.levels = {number: match.seats[number].level for number in computers}
    return _adapter(_Summary).dump_json(summary)


_listed_seat = cache(Seat)


def decode_summary(row: Any, users: Mapping[int, int], names: Mapping[int, str]) -> Summary:
    kept = decode(_Summary, row.summary)
    levels = kept.levels or {}
    seats = tuple(
        _listed_seat(n in kept.computers, n in kept.played, level=levels.get(n, Level.NORMAL))
        for n in range(kept.seats)
    )
    return Summary(
        id=row.id,
        number=row.number,
        place=Place(row.guild_id, row.channel_id, row.parent_id, row.private),
        phase=row.phase,
        live_id=row.live_id,
        ended_at=row.ended_at,
        board_name=kept.board,
        seats=Seats(seats, users, row.host, names),
        pause_cause=kept.pause_cause,
        winner=kept.winner,
        forfeit=kept.forfeit,
        points=row.points,
        voided=row.voided,
        final_of=row.final_of,
        title=row.title,
        has_levels=kept.levels is not None,
    )


def decode_match(row: Any, users: Mapping[int, int], names: Mapping[int, str]) -> Match:
    with decoding():
        data = from_json(row.snapshot)
        if data["format"] > FORMAT:
            raise NewerFormat
        data["game"]["board"] = _decode_board(to_json(data["game"]["board"]))
        kept = from_data(_Snapshot, data)
        match = Match(
            id=row.id,
            number=row.number,
            version=row.version,
            edition=kept.edition,
            place=Place(row.guild_id, row.channel_id, row.parent_id, row.private),
            game=kept.game,
            forecast=Forecast(kept.expected_rolls, kept.lengths),
            clock=_clock(kept, row),
            seats=Seats(kept.seats, users, kept.host, names),
            story=Story(
                tuple(map(events_from_data, kept.recent)),
                kept.fresh,
                kept.swing,
                kept.turning_point,
            ),
            messages=Messages(row.live_id, row.lobby_id, row.ping_id, row.shown),
            pause=row.paused_by and PauseNote(row.paused_by, row.paused_by_name, row.pause_reason),
            seed=row.seed,
            start_id=kept.start_id,
            ranked=kept.ranked,
            counted=kept.counted,
            points=row.points,
            voided=row.voided,
            final_of=kept.final_of,
            may_rank=kept.may_rank,
            rematch_of=kept.rematch_of,
            title=kept.title,
            series=kept.series,
            starts_itself=kept.starts_itself,
        )
        if not _is_playable(match):
            raise ValueError("its parts contradict each other")
        return match


def _clock(kept: _Snapshot, row: Any) -> Clock:
    running: LobbyClock | TurnClock | PauseClock = TurnClock(row.since)
    if kept.start_id is None:
        running = LobbyClock(row.since, kept.clock_used)
    elif kept.game.phase is Phase.PAUSED or (row.ended_at and kept.clock_used):
        running = PauseClock(row.since, kept.clock_used)
    rest = (kept.pinged_step, kept.host_pauses, kept.can_post)
    return Clock(running, kept.timer, row.due_at, row.ended_at, *rest)


@lru_cache(maxsize=32)
def _is_sound(board: Board, rules: Rules) -> bool:
    return not any(shape_errors(board, rules))


def _is_playable(match: Match) -> bool:
    game, seats = match.game, match.seats
    return (
        _is_sound(game.board, game.rules)
        and all(0 <= seat < len(seats.all) for seat in (*match.seated, *seats.users, seats.host))
        and all(0 <= player.square <= game.board.size for player in game.players)
        and (game.phase is Phase.FINISHED or 0 <= game.turn < len(game.players))
    )
