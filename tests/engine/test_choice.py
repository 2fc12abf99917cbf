"""Throw twice, keep one."""

import random
import statistics
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine import (
    Dice,
    Join,
    Leave,
    Pause,
    Phase,
    PowerUp,
    Reason,
    Refusal,
    Resume,
    Roll,
    Rules,
    ScriptedRoller,
    SeededRoller,
    Start,
    analyse,
    events,
    new_game,
    preset,
)
from engine.analysis.best_play import BestPlay
from engine.analysis.odds import Odds
from engine.strategy import Level, computer_roll
from tests.engine.positions import position

NEXT = ScriptedRoller([(1, 1)] * 9)


class Plain:
    """A roller that knows only the first release's protocol."""

    def __init__(self, seed):
        self.random = random.Random(seed)

    def roll(self, dice, number):
        return tuple(self.random.randint(1, dice.sides) for _ in range(dice.count))

    def order(self, players):
        return range(players)


def offered(square, *throws, board="classic", held=(), **rules):
    game = position(square, board=board, held=held, **rules)
    faces = tuple(each if isinstance(each, tuple) else (each,) for each in throws)
    return replace(game, rules=replace(game.rules, choice=True), throws=faces)


def started(board, rules, roller, players=2):
    game = new_game(preset(board), rules)
    for command in (*map(Join, range(players)), Start()):
        game = game.play(command, roller).game
    return game


@pytest.mark.parametrize(
    ("board", "dice", "finish", "par", "first_seat"),
    [
        ("classic", "d6", "bounce", 15.171301, 0.528793),
        ("classic", "d6", "exact", 14.919167, 0.529712),
        ("classic", "2d6", "bounce", 13.399181, 0.528552),
        ("steep", "d6", "bounce", 16.671787, 0.524379),
        ("kids", "d6", "bounce", 7.498790, 0.555383),
    ],
)
def test_known_figures(board, dice, finish, par, first_seat):
    game = started(board, Rules(dice=Dice.parse(dice), finish=finish, choice=True), Plain(0))
    assert BestPlay(game.board, game.rules).par == pytest.approx(par, abs=1e-6)
    assert Odds(game.board, game.rules).chances(game)[0] == pytest.approx(first_seat, abs=1e-6)
    assert analyse(game.board, game.rules) == analyse(game.board, replace(game.rules, choice=False))


def test_the_furthest_throw_can_be_the_wrong_one():
    game = offered(76, 1, 5)
    best_play = BestPlay(game.board, game.rules)
    assert [round(best_play.values.value(square), 4) for square in (77, 81)] == [5.4583, 8.0218]
    verdict = best_play.judge(game, Roll(0, keep=1))
    assert verdict.best.roll == Roll(0, keep=0) and round(verdict.turns_lost, 2) == 2.56


@pytest.mark.parametrize(
    ("square", "throws", "kept"),
    [(76, (1, 5), [5, 5, 1]), (0, (1, 5), [5, 1, 1])],
)
def test_levels(square, throws, kept):
    game = offered(square, *throws)
    best_play = BestPlay(game.board, game.rules)
    assert [throws[computer_roll(game, level, best_play).keep] for level in Level] == kept


def test_a_pick_is_needed_only_where_the_throws_end_differently():
    game = offered(10, 1, 2)
    for roll, reason in [(Roll(0), Reason.KEEP_ONE), (Roll(0, keep=2), Reason.NOT_ON_OFFER)]:
        with pytest.raises(Refusal) as refusal:
            game.play(roll, NEXT)
        assert refusal.value.reason is reason
    assert game.play(Roll(0, keep=1), NEXT).events[:3] == (
        events.DiceRolled(0, (2,)),
        events.ThrowDiscarded(0, (1,)),
        events.PlayerMoved(0, 10, 12),
    )
    same = offered(97, 2, 4)
    assert same.allowed_rolls == (Roll(0, keep=0),) and same.play(Roll(0), NEXT).game.rolls == 1
    assert len(offered(10, (2, 2), (1, 3), dice="2d6", bonus=True).allowed_rolls) == 2
    with pytest.raises(Refusal):
        position(0).play(Roll(0, keep=0), NEXT)


def test_a_double_offers_its_own_picks_unless_it_would_be_kept():
    game = offered(90, 2, 6, board=None, held=(PowerUp.DOUBLE,), power_ups=True)
    assert [pick.end for pick in game.picks] == [92, 96, 94]


def test_waiting_changes_nothing_and_a_leavers_throws_are_not_handed_on():
    roller = SeededRoller("waiting")
    game = started("classic", Rules(choice=True, dice=Dice(1, 100)), roller, players=3)
    assert sum(game.throws, ()) == roller.roll(Dice(2, 100), 1)
    assert game.play(Pause(), roller).game.play(Resume(), roller).game.throws == game.throws
    assert game.play(Leave(game.players[1].id), roller).game.throws == game.throws
    after = game.play(Leave(game.current.id), roller).game
    assert sum(after.throws, ()) == roller.roll(Dice(2, 100), 2)


@settings(max_examples=40)
@given(
    seed=st.integers(0, 999),
    board=st.sampled_from(["classic", "kids", "jungle"]),
    rules=st.builds(
        Rules,
        dice=st.sampled_from([Dice(), Dice(2, 6), Dice(1, 8)]),
        finish=st.sampled_from(["bounce", "exact", "any"]),
        bonus=st.booleans(),
        six_to_start=st.booleans(),
        choice=st.just(True),
    ),
)
def test_turns_are_par_plus_turns_lost_less_luck(seed, board, rules):
    roller, whim = SeededRoller(str(seed)), random.Random(seed)
    game = started(board, rules, roller)
    best_play, totals = BestPlay(game.board, rules), [0, 0]
    while game.phase is Phase.PLAYING:
        verdict = best_play.judge(game, roll := whim.choice(game.allowed_rolls))
        totals[game.current.id] += verdict.turns_lost - verdict.luck
        game = game.play(roll, roller).game
    assert game.current.turns == pytest.approx(best_play.par + totals[game.winner], abs=1e-6)


@pytest.mark.parametrize("rule", ["bonus", "six_to_start"])
def test_par_and_odds_agree_with_simulation(rule):
    rules, roller, games = Rules(choice=True, finish="exact", **{rule: True}), Plain(rule), 1200
    best_play, turns, first_wins = BestPlay(preset("kids"), rules), [], 0
    for _ in range(games):
        game = first = started("kids", rules, roller)
        while game.phase is Phase.PLAYING:
            game = game.play(best_play.best(game).roll, roller).game
        first_wins += game.winner == 0
        # The first seat plays on alone, for its own number of turns.
        while game.player(0).square < game.board.size:
            game = replace(
                game, phase=Phase.PLAYING, turn=0, on_bonus=game.on_bonus and game.turn == 0
            )
            game = replace(game, throws=(roller.roll(Dice(), 0), roller.roll(Dice(), 0)))
            game = game.play(best_play.best(game).roll, roller).game
        turns.append(game.player(0).turns)
    error = statistics.stdev(turns) / games**0.5
    assert statistics.mean(turns) == pytest.approx(best_play.par, abs=3 * error)
    chance = Odds(first.board, rules).chances(first)[0]
    assert first_wins / games == pytest.approx(chance, abs=1.5 / games**0.5)
