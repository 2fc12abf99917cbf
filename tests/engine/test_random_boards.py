"""The boards that are made from a seed, and the measure by which a race's board is chosen."""

import pytest

from engine import Board, JumpKind, Roll, Rules, SeededRoller, board_warnings, new_game, preset
from engine.analysis.best_play import BestPlay
from engine.analysis.mistakes import REAL_MISTAKE, mistakes_by_square
from engine.analysis.pool_values import PoolValues
from engine.presets import daily_board
from engine.random_boards import HOME_STRETCH
from engine.run import RUNNER, first_throws, game_at, play_turn

POOL = Rules(pool=True)


def test_a_seed_gives_the_random_board_that_it_always_has():
    assert preset("random", 7) == Board.of(
        name="random",
        snakes={11: 8, 32: 6, 36: 22, 37: 16, 43: 21, 87: 54},
        ladders={26: 66, 52: 90, 58: 81, 75: 96, 79: 84, 88: 94},
    )


@pytest.mark.parametrize("day", range(20_450, 20_453))
def test_on_a_daily_board_it_pays_to_think_to_the_end(day):
    board = daily_board(day)
    values = PoolValues(board, POOL)
    mistakes = mistakes_by_square(values)
    assert mistakes.sum() / values.par >= 0.18 and mistakes[HOME_STRETCH:].sum() >= 0.3
    assert values.turns_taking_the_furthest() - values.par >= 2
    for kind in (JumpKind.SNAKE, JumpKind.LADDER):
        starts = [jump.start for jump in board.jumps_of(kind)]
        assert len(starts) == 8 and max(starts) >= HOME_STRETCH
    assert not board_warnings(board)


def test_the_count_of_mistakes_agrees_with_runs_that_are_played():
    lobby = new_game(rules=POOL)
    best_play, runs, met = BestPlay(lobby.board, POOL), 400, 0
    for run in range(runs):
        roller = SeededRoller(f"run {run}")
        game = game_at(lobby, 0, 0, first_throws(lobby, roller))
        while game.throws:
            furthest = max(game.picks, key=lambda pick: (pick.end, -sum(pick.faces)))
            roll = Roll(RUNNER, keep=game.throws.index(furthest.faces))
            met += best_play.judge(game, roll).turns_lost >= REAL_MISTAKE
            turn, throws = play_turn(game, game.throws.index(best_play.best(game).faces), roller)
            game = game_at(lobby, game.rolls + 1, turn.end, throws)
    assert met / runs == pytest.approx(mistakes_by_square(best_play.values).sum(), rel=0.1)
