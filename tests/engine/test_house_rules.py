from collections import Counter
from dataclasses import dataclass, fields, replace
from itertools import product

import pytest

from engine import Board, Dice, Phase, PowerUp, Roll, Rules, analyse
from engine.analysis.odds import has_exact_odds
from engine.house_rules import HOUSE_RULES, distinct_throws
from engine.move import HouseRule, Move
from engine.movement import play_out
from engine.strategy import sensible_roll
from tests.engine.positions import lobby, position

EVERY_SETTING = [
    dict(zip(HOUSE_RULES, on, strict=True))
    for on in product((False, True), repeat=len(HOUSE_RULES))
]


@dataclass(frozen=True, kw_only=True)
class MadeUpRules(Rules):
    rising: bool = True


class Rising(HouseRule, switch="rising", exact_odds=True):
    """Only a throw whose first face is below its last moves, and that wins."""

    def steps(self, move, steps):
        return move.board.size - move.square if move.faces[0] < move.faces[-1] else 0


def test_every_switch_has_a_piece_and_every_piece_a_switch():
    assert list(HOUSE_RULES) == [field.name for field in fields(Rules) if field.type is bool]


@pytest.mark.parametrize("said", [{}, {"switch": "new"}, {"exact_odds": True}])
def test_a_rule_must_name_its_switch_and_say_whether_odds_stay_exact(said):
    with pytest.raises(TypeError, match="required"):
        type("New", (HouseRule,), {}, **said)


def test_odds_are_exact_without_bumps_power_ups_and_the_pool():
    for on in EVERY_SETTING:
        assert has_exact_odds(Rules(**on)) == (not (on["bump"] or on["power_ups"] or on["pool"]))


def test_a_rule_that_does_not_say_what_it_sees_is_analysed_rightly(monkeypatch):
    monkeypatch.setitem(HOUSE_RULES, "rising", Rising())
    figures = analyse(Board.of(20), MadeUpRules(dice=Dice(3, 6)))
    assert figures.expected_rolls == pytest.approx(36 / 15)


@pytest.mark.parametrize("dice", [Dice(1, 6), Dice(2, 6), Dice(4, 4)], ids=str)
def test_merging_throws_changes_no_outcome(dice):
    def outcomes(rules, throws):
        chances = Counter()
        for (faces, chance), double in product(throws, (False, True)):
            move = Move(Board(), rules, faces, 0, held=(PowerUp.DOUBLE,), double=double)
            chances[tuple(play_out(move).events)] += chance
        return chances

    faces = product(range(1, dice.sides + 1), repeat=dice.count)
    every = [(throw, dice.sides**-dice.count) for throw in faces]
    for on in EVERY_SETTING:
        rules = Rules(dice=dice, **on)
        merged = distinct_throws(rules, dice)
        assert outcomes(rules, merged) == pytest.approx(outcomes(rules, every))


def test_the_most_dice_stay_countable_with_every_rule_on():
    throws = distinct_throws(Rules(**EVERY_SETTING[-1]), Dice(10, 100))
    assert len(throws) < 2000
    assert sum(sum(faces) * chance for faces, chance in throws) == pytest.approx(505)


@pytest.mark.parametrize(
    ("held", "rolls"),
    [
        ((), (Roll(0),)),
        ((PowerUp.SHIELD,), (Roll(0),)),
        ((PowerUp.DOUBLE, PowerUp.DOUBLE), (Roll(0), Roll(0, double=True))),
    ],
)
def test_the_game_says_what_the_player_on_turn_may_do(held, rolls):
    game = position(10, power_ups=True, held=held)
    assert game.allowed_rolls == rolls
    assert replace(game, turn=1).allowed_rolls == (Roll(1),)


def test_no_roll_is_allowed_unless_the_game_is_playing():
    assert lobby(0).allowed_rolls == ()
    for phase in set(Phase) - {Phase.PLAYING}:
        assert replace(position(10), phase=phase).allowed_rolls == ()


def test_a_computer_keeps_a_double_that_gains_nothing():
    assert sensible_roll(position(99, power_ups=True, held=(PowerUp.DOUBLE,))) == Roll(0)
