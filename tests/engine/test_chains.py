"""A chain is followed once, with the same outcome as following it every time."""

from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Board, PowerUp, Rules, analyse, board_warnings, events, paths
from engine.game import try_move
from engine.strategy import sensible_roll
from tests.engine.chained import chained_board
from tests.engine.positions import position


@pytest.fixture
def followed(monkeypatch):
    """Every jump that is followed."""
    seen, chain = [], Board.chain

    def counting(board, square):
        for jump in chain(board, square):
            seen.append(jump)
            yield jump

    monkeypatch.setattr(Board, "chain", counting)
    return seen


def test_the_work_grows_with_the_board_and_not_with_its_square(followed):
    board = chained_board(name="counted")
    assert len(board.jumps) == 396
    assert analyse(board).shortest_path == (384, 390, 396, 400)
    assert board_warnings(board)
    assert len(followed) < 10 * board.size


@pytest.mark.parametrize("held", [(PowerUp.DOUBLE,), (PowerUp.DOUBLE, PowerUp.SHIELD)])
def test_a_computer_chooses_without_walking_the_chain(followed, held):
    board = Board.of(400, ladders={square: square + 1 for square in range(1, 397)})
    game = position(0, board=board, held=held, power_ups=True)
    sensible_roll(game)
    followed.clear()
    sensible_roll(game)
    assert len(followed) < 50


@settings(max_examples=25)
@given(st.permutations(range(1, 30)), st.integers(1, 20), st.booleans())
def test_trials_end_where_real_moves_do(order, length, shield):
    pairs = list(pairwise(order[: length + 1]))
    board = Board.of(
        30, snakes={a: b for a, b in pairs if a > b}, ladders={a: b for a, b in pairs if a < b}
    )
    held = (PowerUp.SHIELD,) * shield
    reached, touched = paths.quickest_ways(board, Rules()), set()
    for square in range(30):
        game = replace(position(square, held=held, power_ups=True), board=board)
        for face in range(1, 7):
            real, trial = (try_move(game, (face,), False, trial=each) for each in (False, True))
            assert (trial.square, trial.held) == (real.square, real.held)
            if square in reached:
                touched |= {hop.end for hop in real.events if isinstance(hop, events.Hop)}
    assert shield or paths.landed_on(board, Rules()) == touched
