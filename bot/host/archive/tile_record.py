"""A finished tile race as a file to check. It has no names and no tasks, only teams' numbers."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from bot.host.archive.record_layout import lay_out
from engine import Board, Rules, SeededRoller
from engine.problems import Problem
from engine.rollers import seed_hash
from engine.tiles import RULES, Step, Track, end_of
from storage import codec
from storage.model.tiles import Entry, TileRace

FORMAT = 7


class TeamMove(NamedTuple):
    """A roll, a reroll, or a moderator's move, which has no `face`."""

    step: Step
    face: int | None
    end: int


@dataclass(frozen=True)
class RecordedTeam:
    team: int
    moves: tuple[TeamMove, ...]


@dataclass(frozen=True)
class TileFile:
    race: int
    seed_hash: str
    seed: str
    start_id: str
    board: Board
    rules: Rules
    stops: tuple[int, ...]
    teams: tuple[RecordedTeam, ...]


def moves_of(numbers: Sequence[int], moves: Sequence[Entry]) -> list[RecordedTeam]:
    """Of the teams with these numbers, in that order."""
    by_team: dict[int, list[TeamMove]] = {number: [] for number in numbers}
    for move in moves:
        by_team[move.team].append(TeamMove(move.step, move.face, move.end))
    return [RecordedTeam(number, tuple(theirs)) for number, theirs in by_team.items()]


def write(race: TileRace, track: Track, teams: Sequence[RecordedTeam]) -> bytes:
    """One team a line, for people who read it."""
    assert not race.live, "a live race's seed is secret"
    dice = seed_hash(race.seed), race.seed, str(race.start_id)
    head = TileFile(race.number, *dice, track.board, RULES, track.stops, ())
    lines = (json.dumps(codec.to_data(team), separators=(",", ":")) for team in teams)
    return lay_out(FORMAT, head, "teams", lines)


def first_fault(file: TileFile) -> Problem | None:
    for team in file.teams:
        for number, follows in enumerate(_follow(file, team), 1):
            if not follows:
                return Problem(
                    "Move {number} of team {team} is not what the seed and the rules give.",
                    number=number,
                    team=team.team,
                )
    return None


def _follow(file: TileFile, team: RecordedTeam) -> Iterator[bool]:
    """Whether each of the team's moves is possible. Those after one that is not mean nothing."""
    board, roller = file.board, SeededRoller(file.seed, f"{file.start_id}:{team.team}")
    track, square, throws = Track(board, stops=file.stops), 0, 0
    rolled_from: int | None = None
    for step, face, end in team.moves:
        if step is Step.MOVE:
            rolled_from = None
            yield face is None and 1 <= end <= board.size and not board.starts_jump(end)
        else:
            rolled_from = {Step.ROLL: square, Step.REROLL: rolled_from}.get(step)
            (thrown,) = roller.roll(RULES.dice, throws := throws + 1)
            yield (
                rolled_from is not None
                and rolled_from < board.size
                and (face, end) == (thrown, end_of(track.roll(rolled_from, thrown)))
            )
        square = end
