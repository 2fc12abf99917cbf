from random import Random
from statistics import fmean

import pytest

from engine import Board
from engine.analysis.tasks import forecast
from engine.events import DiceRolled, LadderClimbed, PlayerMoved, SnakeHit
from engine.tiles import ALLOWED, Gate, Step, Track, end_of, gate_after

BOARD = Board.of(30, ladders={3: 14, 16: 22}, snakes={22: 19, 27: 5})
TRACK = Track(BOARD, dict.fromkeys((2, 5, 8, 10, 14, 19, 25, 28, 30), "A task"), stops=(8, 10, 25))


@pytest.mark.parametrize(
    ("square", "face", "end"),
    [
        pytest.param(0, 2, 2, id="a plain roll"),
        pytest.param(5, 2, 7, id="short of a stop"),
        pytest.param(5, 6, 8, id="the first of two stops"),
        pytest.param(8, 1, 9, id="leaving a stop"),
        pytest.param(0, 3, 14, id="a ladder skips stops"),
        pytest.param(14, 2, 19, id="a chain of jumps"),
        pytest.param(23, 4, 25, id="a stop before a snake"),
        pytest.param(28, 6, 30, id="past the last square"),
    ],
)
def test_where_a_roll_ends(square, face, end):
    assert end_of(TRACK.roll(square, face)) == end


def test_a_stopped_roll_still_shows_its_face():
    assert TRACK.roll(5, 6, team=4) == (DiceRolled(4, (6,)), PlayerMoved(4, 5, 8))


def test_a_moderators_move_passes_stops_and_follows_jumps():
    chain = (PlayerMoved(1, 2, 16), LadderClimbed(1, 16, 22), SnakeHit(1, 22, 19))
    assert TRACK.put(2, 16, team=1) == chain
    assert [end_of(TRACK.put(19, to)) for to in (0, 1, 19, 30)] == [0, 1, 19, 30]


def test_what_a_team_can_do_at_each_gate():
    assert {gate: steps - {Step.MOVE} for gate, steps in ALLOWED.items()} == {
        Gate.READY: {Step.ROLL},
        Gate.WORKING: {Step.SUBMIT, Step.REROLL},
        Gate.WAITING: {Step.SUBMIT, Step.APPROVE, Step.REJECT},
        Gate.FINISHED: set(),
    }
    assert all(Step.MOVE in steps for steps in ALLOWED.values())


@pytest.mark.parametrize("step", [Step.ROLL, Step.REROLL, Step.MOVE])
def test_the_gate_after_arriving(step):
    gates = [gate_after(step, TRACK, square) for square in (1, 2, 30)]
    assert gates == [Gate.READY, Gate.WORKING, Gate.WORKING]
    assert gate_after(step, Track(BOARD), 30) is Gate.FINISHED


def test_the_gate_after_a_proof():
    steps = (Step.SUBMIT, Step.REJECT, Step.APPROVE)
    assert [gate_after(s, TRACK, 2) for s in steps] == [Gate.WAITING, Gate.WORKING, Gate.READY]
    assert [gate_after(s, TRACK, 30) for s in steps] == [Gate.WAITING, Gate.WORKING, Gate.FINISHED]


@pytest.mark.parametrize(
    ("track", "expected"),
    [
        (Track(Board(10)), (0, 0, 0)),
        (Track(Board(10), {10: "Last"}), (1, 1, 1)),
        (Track(Board(20), {4: "A", 9: "B", 20: "C"}, stops=(4, 9)), (3, 3, 3)),
        (Track(Board(10), {1: "First"}), (1 / 6, 0, 1)),
    ],
)
def test_a_forecast_that_can_be_worked_out_by_hand(track, expected):
    assert forecast(track) == pytest.approx(expected)


def tasks_done(track, random):
    square = done = 0
    while square < track.board.size:
        square = end_of(track.roll(square, random.randint(1, 6)))
        done += square in track.tasks
    return done


@pytest.mark.parametrize("track", [TRACK, Track(BOARD, {5: "A", 19: "B", 29: "C"})])
def test_the_forecast_agrees_with_simulation(track):
    random = Random(1)
    counts = [tasks_done(track, random) for _ in range(3000)]
    mean, low, high = forecast(track)
    assert fmean(counts) == pytest.approx(mean, rel=0.04)
    assert fmean(low <= count <= high for count in counts) >= 0.9
    # One task less at either end would leave out more than a twentieth.
    assert fmean(count <= low for count in counts) > 0.045
    assert fmean(count >= high for count in counts) > 0.045
