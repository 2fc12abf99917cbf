"""The solved duel, against known answers and against its own identity."""

from dataclasses import replace
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import Board, Dice, Phase, Rules, SeededRoller, Start, preset
from engine.analysis.duel import can_be_solved, solve
from engine.strategy import Level, computer_roll
from tests.engine.positions import lobby


@cache
def solved(board="classic", dice="d6", finish="bounce"):
    return solve(preset(board), Rules(dice=Dice.parse(dice), finish=finish, pool=True))


def started(seed, board="classic", **rules):
    roller = SeededRoller(str(seed))
    return lobby(2, board, pool=True, **rules).play(Start(), roller).game, roller


@pytest.mark.parametrize(
    ("board", "dice", "finish", "first_seat"),
    [
        ("classic", "d6", "bounce", 0.567818),
        ("classic", "d6", "exact", 0.565788),
        ("classic", "2d6", "bounce", 0.542820),
        ("steep", "d6", "bounce", 0.566482),
        ("kids", "d6", "bounce", 0.602234),
    ],
)
def test_the_first_seats_chance(board, dice, finish, first_seat):
    assert solved(board, dice, finish).first_seat == pytest.approx(first_seat, abs=1e-6)


@pytest.mark.parametrize(
    ("squares", "worths"),
    [((73, 74), [0, 0, 0.424264]), ((40, 25), [0.498438, 0.210117, 0.299586])],
)
def test_what_each_pick_is_worth(squares, worths):
    game, _ = started(0)
    players = tuple(replace(p, square=at) for p, at in zip(game.players, squares, strict=True))
    game, duel = replace(game, players=players, throws=((3,), (4,), (6,))), solved()
    assert [duel.worth(game, pick) for pick in game.picks] == pytest.approx(worths, abs=1e-6)
    assert duel.odds(game)[game.current.id] == pytest.approx(max(worths), abs=1e-6)
    assert duel.best(game) == game.picks[worths.index(max(worths))]


@settings(max_examples=40)
@given(
    st.integers(0, 10**6),
    st.sampled_from(
        [("classic", "d6", "bounce"), ("kids", "2d6", "exact"), ("jungle", "d4", "any")]
    ),
)
def test_the_result_is_the_start_plus_luck_less_what_was_given_away(seed, terms):
    board, dice, finish = terms
    (start, roller), duel = started(seed, board, dice=dice, finish=finish), solved(*terms)
    game, whim, happened, odds = start, Random(seed), [], []
    while game.phase is Phase.PLAYING:
        odds.append(duel.odds(game)[game.current.id])
        game, events = game.play(whim.choice(game.allowed_rolls), roller)
        happened += events
    turns, first = duel.review(start, happened), start.current.id
    changes = ((t.luck - t.given_away) * (1 if t.mover == first else -1) for t in turns)
    assert duel.first_seat + sum(changes) == pytest.approx(float(game.winner == first), abs=1e-5)
    assert [turn.offered for turn in turns] == pytest.approx(odds)
    assert all(turn.stake >= -1e-12 for turn in turns)


def test_a_positions_chance_is_the_average_of_the_odds_over_the_new_throw():
    """So luck is fair: on average it is nothing."""
    duel, (game, roller) = solved(), started(1)
    while game.phase is Phase.PLAYING:
        if lying := game.left_over:
            dealt = (replace(game, throws=(*lying, (face,))) for face in range(1, 7))
            average = sum(duel.odds(each)[game.current.id] for each in dealt) / 6
            squares = game.current.square, game.players[1 - game.turn].square
            assert duel.chance(*squares, lying) == pytest.approx(average, abs=1e-8)
        game = game.play(game.allowed_rolls[0], roller).game


def test_hard_beats_normal_in_about_77_duels_of_100():
    wins, duels = 0, 600
    for seed in range(duels):
        (game, roller), hard = started(seed), seed % 2
        while game.phase is Phase.PLAYING:
            level = Level.HARD if game.current.id == hard else Level.NORMAL
            game = game.play(computer_roll(game, level, None, solved()), roller).game
        wins += game.winner == hard
    assert wins / duels == pytest.approx(0.766, abs=0.04)


def test_only_pool_alone_on_a_board_of_modest_size_is_solved():
    classic, pool = preset("classic"), Rules(pool=True)
    assert can_be_solved(Board(225), pool) and can_be_solved(classic, replace(pool, choice=True))
    assert not can_be_solved(Board(400), pool)
    for rules in (Rules(), replace(pool, bonus=True), replace(pool, dice=Dice(1, 20))):
        assert solve(classic, rules) is None
