"""A closed race as a file to check: its runs, best first, each named only by its start id."""

import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass

from bot.host.archive.record_layout import lay_out
from engine import Board, Game, Refusal, Roll, Rules, SeededRoller
from engine.analysis.best_play import BestPlay
from engine.problems import Problem
from engine.rollers import seed_hash
from engine.run import RUNNER, Turn, first_throws, game_after, play_turn
from storage.model.race import Race

FORMAT = 6
# Tied runs are placed by the turns that their picks lost. The check allows this much difference,
# because the stored figure is rounded and another machine may compute other last digits.
_ROUNDING = 1e-5


@dataclass(frozen=True)
class RecordedRun:
    start_id: str
    turns: tuple[Turn, ...]


@dataclass(frozen=True)
class RaceFile:
    race: int
    seed_hash: str
    seed: str
    board: Board
    rules: Rules
    runs: tuple[RecordedRun, ...]


def write(race: Race, lobby: Game, plays: Sequence[tuple[int, bytes]]) -> bytes:
    """One run a line, for people who read it."""
    assert not race.live, "a live race's seed is secret"
    head = RaceFile(race.number, seed_hash(race.seed), race.seed, lobby.board, lobby.rules, ())
    runs = ({"start_id": str(start), "turns": json.loads(play)["turns"]} for start, play in plays)
    lines = (json.dumps(run, separators=(",", ":")) for run in runs)
    return lay_out(FORMAT, head, "runs", lines)


def first_fault(file: RaceFile, lobby: Game) -> Problem | None:
    best_play, ahead = BestPlay(file.board, file.rules), (-file.board.size, 0, 0.0)
    for place, run in enumerate(file.runs, 1):
        roller, lost = SeededRoller(file.seed, run.start_id), 0.0
        game = game_after(lobby, (), first_throws(lobby, roller))
        for number, turn in enumerate(run.turns, 1):
            played, throws = None, game.throws
            with suppress(Refusal):
                played, throws = play_turn(game, turn.keep, roller)
            if played != turn:
                return Problem(
                    "Turn {turn} of run {place} is not what the seed and the rules give.",
                    turn=number,
                    place=place,
                )
            lost += best_play.judge(game, Roll(RUNNER, keep=turn.keep)).turns_lost
            game = game_after(lobby, run.turns[:number], throws)
        if (-game.current.square, len(run.turns), lost + _ROUNDING) < ahead:
            return Problem("Run {place} is placed behind one that it beat.", place=place)
        ahead = (-game.current.square, len(run.turns), lost)
    return None
