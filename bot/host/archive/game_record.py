"""A finished game as a file to check: replayed from its seed, it must come out the same.

A game is written in format 5, a race, by `race_record`, in format 6, and a tile race, by
`tile_record`, in format 7. The earlier formats are still read. Formats 3 and 4 are 5 and 6 without
`pool`. Formats 1 and 2 lack `choice` too, and format 1 lists every jump of a chain.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, islice
from typing import Any

from bot.host.archive import race_record, tile_record
from bot.host.archive.race_record import RaceFile
from bot.host.archive.record_layout import lay_out
from bot.host.archive.tile_record import RecordedTeam, TileFile
from engine import (
    Board,
    BoardError,
    End,
    Game,
    Join,
    Leave,
    Pause,
    Phase,
    PowerUp,
    Refusal,
    Resume,
    Roll,
    Rules,
    SeededRoller,
    Start,
    events,
    new_game,
    tiles,
)
from engine.board import MAX_SIZE
from engine.commands import Command
from engine.dice import Faces
from engine.events import Event
from engine.movement import JUMP_EVENTS
from engine.problems import Problem
from engine.rollers import seed_hash
from engine.rules import MAX_ROLLS
from engine.run import is_for_a_race
from storage import codec
from storage.errors import NewerFormat
from storage.model.match import Match
from storage.model.race import Race
from storage.model.tiles import TileRace

FORMAT = 5
# Twice the largest possible record. That one is in format 1, and each of its rolls passes through
# a chain of jumps that fills the largest board.
MAX_BYTES = 320 * 2**20
_JUMP_NAMES = {kind.__name__ for kind in JUMP_EVENTS.values()}

_Data = dict[str, Any]


class Unverified(Exception):
    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem))
        self.problem = problem


@dataclass(frozen=True)
class _Head:
    game: int
    seed_hash: str
    seed: str
    start_id: str
    board: Board
    rules: Rules
    power_ups: tuple[tuple[int, PowerUp], ...]


_HEADS: dict[int, type[_Head | RaceFile | TileFile]] = {
    **dict.fromkeys((1, 2, 3, FORMAT), _Head),
    **dict.fromkeys((4, race_record.FORMAT), RaceFile),
    tile_record.FORMAT: TileFile,
}


@dataclass(frozen=True)
class JumpsTaken(events.Hop):
    """Stands for this many of the board's jumps, one after another."""

    jumps: int

    def on(self, board: Board) -> tuple[events.Hop, ...]:
        """Empty if the board has no such chain."""
        chain = list(islice(board.chain(self.start), min(self.jumps, MAX_SIZE)))
        if not chain or (len(chain), chain[-1].end) != (self.jumps, self.end):
            return ()
        return tuple(JUMP_EVENTS[jump.kind](self.player, jump.start, jump.end) for jump in chain)


@dataclass(frozen=True)
class Verified:
    game: int
    seed_hash: str
    start_id: str
    rolls: int
    board: Board
    rules: Rules
    runs: int | None = None  # Set for a race, which has no `start_id` of its own.
    tile_race: TileFile | None = None


def write_record(match: Match, moves: Sequence[bytes]) -> bytes:
    """Players appear as seat numbers only. One event a line, for people who read it."""
    assert not match.live, "a live game's seed is secret"
    game = match.game
    head = _Head(
        match.number,
        seed_hash(match.seed),
        match.seed,
        str(match.start_id),
        game.board,
        game.rules,
        game.power_ups,
    )
    happened = (event for move in moves for event in json.loads(move))
    lines = map(json.dumps, _folded(happened, game.board))
    return lay_out(FORMAT, head, "events", lines)


def write_and_verify(match: Match, moves: Sequence[bytes]) -> tuple[bytes, Verified | Unverified]:
    return _checked(write_record(match, moves))


def write_and_verify_race(
    race: Race, lobby: Game, plays: Sequence[tuple[int, bytes]]
) -> tuple[bytes, Verified | Unverified]:
    return _checked(race_record.write(race, lobby, plays))


def write_and_verify_tiles(
    race: TileRace, track: tiles.Track, teams: Sequence[RecordedTeam]
) -> tuple[bytes, Verified | Unverified]:
    return _checked(tile_record.write(race, track, teams))


def _checked(written: bytes) -> tuple[bytes, Verified | Unverified]:
    try:
        return written, verify(written)
    except Unverified as fault:
        return written, fault


def verify(record: bytes, published_hash: str | None = None) -> Verified:
    head, recorded = _read(record)
    actual = seed_hash(head.seed)
    if actual != head.seed_hash or (
        published_hash is not None and actual != published_hash.strip().lower()
    ):
        raise Unverified(Problem("The seed does not match the hash that was published."))
    try:
        game = new_game(head.board, head.rules)
    except BoardError as error:
        raise Unverified(Problem("This is not a game record: {cause}", cause=error)) from None
    if isinstance(head, RaceFile):
        if fault := race_record.first_fault(head, game):
            raise Unverified(fault)
        rolls = sum(len(run.turns) for run in head.runs)
        return Verified(head.race, actual, "", rolls, head.board, head.rules, len(head.runs))
    if isinstance(head, TileFile):
        if fault := tile_record.first_fault(head):
            raise Unverified(fault)
        rolls = sum(move.face is not None for team in head.teams for move in team.moves)
        return Verified(head.race, actual, head.start_id, rolls, head.board, head.rules, None, head)
    game = replace(game, power_ups=head.power_ups)
    game = _replay(game, recorded, SeededRoller(head.seed, head.start_id))
    if game.phase is not Phase.FINISHED:
        raise Unverified(Problem("The record stops before the game is over."))
    return Verified(head.game, actual, head.start_id, game.rolls, game.board, game.rules)


def _folded(happened: Iterable[_Data], board: Board) -> Iterator[_Data]:
    spelled_out = cache(lambda taken: codec.events_to_data(taken.on(board)))
    for is_chain, group in groupby(happened, key=lambda event: event["event"] in _JUMP_NAMES):
        run = list(group)
        if is_chain and len(run) > 1:
            taken = JumpsTaken(run[0]["player"], run[0]["start"], run[-1]["end"], len(run))
            # Fold only a chain that the board really has, so that the check sees a wrong jump.
            if run == spelled_out(taken):
                run = codec.events_to_data([taken])
        yield from run


def _unfolded(data: Iterable[_Data], board: Board) -> Iterator[Event]:
    spelled_out, chains = cache(lambda taken: taken.on(board)), 0
    for item in data:
        if item["event"] != JumpsTaken.__name__:
            yield from codec.events_from_data([item])
        elif (chains := chains + 1) > MAX_ROLLS:
            raise ValueError("it has more chains than a game has rolls")
        else:
            # A chain that the board does not have is left folded, so its roll fails the check.
            taken = codec.from_data(JumpsTaken, item)
            yield from spelled_out(taken) or [taken]


def _read(record: bytes) -> tuple[_Head | RaceFile | TileFile, tuple[Event, ...]]:
    try:
        with codec.decoding():
            if len(record) > MAX_BYTES:
                raise ValueError(f"it is over {MAX_BYTES >> 20} MB")
            data = json.loads(record)
            if data["format"] not in _HEADS:
                raise ValueError(f"format {data['format']} is from a newer release")
            head = codec.from_data(_HEADS[data["format"]], data)
            if head.rules.dice.weights:
                raise ValueError("its dice are weighted, and the bot's never are")
            starts = head.runs if isinstance(head, RaceFile) else [head]
            if not (head.seed + "".join(each.start_id for each in starts)).isalnum():
                raise ValueError("its seed or start id is not letters and digits")
            if isinstance(head, RaceFile):
                if not is_for_a_race(head.rules):
                    raise ValueError("its rules are not a race's")
                return head, ()
            if isinstance(head, TileFile):
                if head.rules != tiles.RULES:
                    raise ValueError("its rules are not a tile race's")
                return head, ()
            if data["format"] == 1:
                return head, codec.events_from_data(data["events"])
            return head, tuple(_unfolded(data["events"], head.board))
    except NewerFormat:
        cause = "it has events from a newer release"
        raise Unverified(Problem("This is not a game record: {cause}", cause=cause)) from None
    except codec.Undecodable as error:
        raise Unverified(Problem("This is not a game record: {cause}", cause=error)) from None


def _replay(game: Game, recorded: tuple[Event, ...], roller: SeededRoller) -> Game:
    place = 0
    while place < len(recorded):
        failure = Problem(
            "Roll {number} is not what the seed and the rules give.", number=game.rolls + 1
        )
        try:
            game, happened = game.play(_command(game, recorded[place : place + 3]), roller)
        except (Refusal, LookupError):
            raise Unverified(failure) from None
        if happened != recorded[place : place + len(happened)]:
            order = isinstance(happened[0], events.GameStarted)
            raise Unverified(
                Problem("The turn order is not what the seed gives.") if order else failure
            )
        place += len(happened)
    return game


def _command(game: Game, coming: tuple[Event, ...]) -> Command:
    match coming[0]:
        case events.PlayerJoined(player):
            return Join(player)
        case events.PlayerLeft(player, cause):
            return Leave(player, cause)
        case events.GameStarted():
            return Start()
        case events.DiceRolled(player, faces):
            double = any(isinstance(e, events.DoubleSpent | events.DoubleKept) for e in coming[1:])
            return Roll(player, double, _kept(game, faces, coming))
        case events.GamePaused(cause):
            return Pause(cause)
        case events.GameResumed():
            return Resume()
        case events.GameEnded(cause):
            return End(cause)
    raise LookupError("no command begins with this event")


def _kept(game: Game, faces: Faces, coming: tuple[Event, ...]) -> int | None:
    """Which throw was taken. Of two equal ones, the order of those that were left tells."""
    left = next((e.throws for e in coming if isinstance(e, events.ThrowsLeft)), None)
    for keep, throw in enumerate(game.throws):
        if throw == faces and left in (None, game.throws[:keep] + game.throws[keep + 1 :]):
            return keep
    return None
