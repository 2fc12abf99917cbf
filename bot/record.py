"""A finished game as a file to check: replayed from its seed, it must come out the same."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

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
)
from engine.commands import Command
from engine.events import Event
from engine.problems import Problem
from engine.rollers import seed_hash
from storage import codec
from storage.errors import NewerFormat
from storage.model.match import Match

FORMAT = 1
MAX_BYTES = 8 * 2**20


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


@dataclass(frozen=True)
class Verified:
    game: int
    seed_hash: str
    start_id: str
    rolls: int
    board: Board
    rules: Rules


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
    parts = {"format": FORMAT, **codec.to_data(head)}
    fields = "".join(f'"{name}": {json.dumps(value)},\n' for name, value in parts.items())
    lines = ",\n".join(json.dumps(event) for move in moves for event in json.loads(move))
    return f'{{\n{fields}"events": [\n{lines}\n]}}\n'.encode()


def verify(record: bytes, published_hash: str | None = None) -> Verified:
    head, recorded = _read(record)
    actual = seed_hash(head.seed)
    if actual != head.seed_hash or (
        published_hash is not None and actual != published_hash.strip().lower()
    ):
        raise Unverified(Problem("The seed does not match the hash that was published."))
    try:
        game = replace(new_game(head.board, head.rules), power_ups=head.power_ups)
    except BoardError as error:
        raise Unverified(Problem("This is not a game record: {cause}", cause=error)) from None
    game = _replay(game, recorded, SeededRoller(head.seed, head.start_id))
    if game.phase is not Phase.FINISHED:
        raise Unverified(Problem("The record stops before the game is over."))
    return Verified(head.game, actual, head.start_id, game.rolls, game.board, game.rules)


def _read(record: bytes) -> tuple[_Head, tuple[Event, ...]]:
    try:
        with codec.decoding():
            if len(record) > MAX_BYTES:
                raise ValueError(f"it is over {MAX_BYTES >> 20} MB")
            data = json.loads(record)
            if data["format"] != FORMAT:
                raise ValueError(f"format {data['format']} is from a newer release")
            head = codec.from_data(_Head, data)
            if head.rules.dice.weights:
                raise ValueError("its dice are weighted, and the bot's never are")
            if not (head.seed + head.start_id).isalnum():
                raise ValueError("its seed or start id is not letters and digits")
            return head, codec.events_from_data(data["events"])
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
            game, happened = game.play(_command(recorded[place : place + 2]), roller)
        except (Refusal, LookupError):
            raise Unverified(failure) from None
        if happened != recorded[place : place + len(happened)]:
            order = isinstance(happened[0], events.GameStarted)
            raise Unverified(
                Problem("The turn order is not what the seed gives.") if order else failure
            )
        place += len(happened)
    return game


def _command(coming: tuple[Event, ...]) -> Command:
    match coming[0]:
        case events.PlayerJoined(player):
            return Join(player)
        case events.PlayerLeft(player, cause):
            return Leave(player, cause)
        case events.GameStarted():
            return Start()
        case events.DiceRolled(player):
            return Roll(player, isinstance(coming[-1], events.DoubleSpent | events.DoubleKept))
        case events.GamePaused(cause):
            return Pause(cause)
        case events.GameResumed():
            return Resume()
        case events.GameEnded(cause):
            return End(cause)
    raise LookupError("no command begins with this event")
