"""Three throws lie out: take one, and leave two."""

import random
from dataclasses import replace

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from engine import (
    BoardError,
    Dice,
    Finish,
    Leave,
    Pause,
    Phase,
    Reason,
    Refusal,
    Resume,
    Roll,
    Rules,
    ScriptedRoller,
    SeededRoller,
    analyse,
    events,
    new_game,
    preset,
)
from engine.analysis.best_play import BestPlay
from engine.analysis.pool_values import PoolValues
from engine.analysis.prepared import Prepared
from engine.dice import throws as all_throws
from engine.run import first_throws, game_after, is_for_a_race, play_turn, race_rules
from engine.strategy import Level, computer_roll
from tests.engine.positions import position
from tests.engine.test_choice import Plain, started
from tests.engine.test_properties import DICE, boards

POOL = Rules(pool=True)


def lying(square, *throws, rival=0, board="classic", **options):
    """Player 0 is on turn, and the last of the three throws is the new one."""
    game = position(square, rival, board=board, **options)
    faces = tuple(each if isinstance(each, tuple) else (each,) for each in throws)
    return replace(game, rules=replace(game.rules, pool=True), throws=faces, rolls=1)


class Noted(Plain):
    """Notes the number of every draw that it is asked for."""

    def __init__(self):
        super().__init__(0)
        self.asked = []

    def roll(self, dice, number):
        self.asked.append(number)
        return super().roll(dice, number)


@pytest.fixture(scope="module")
def classic():
    return BestPlay(preset("classic"), POOL)


@pytest.mark.parametrize(
    ("board", "dice", "finish", "par", "furthest"),
    [
        ("classic", "d6", "bounce", 10.331982, 13.228497),
        ("classic", "d6", "exact", 10.619438, 13.598428),
        ("classic", "2d6", "bounce", 8.737237, 12.831205),
        ("steep", "d6", "bounce", 10.320013, 13.804004),
        ("kids", "d6", "bounce", 5.214628, 6.542089),
    ],
)
def test_known_figures(board, dice, finish, par, furthest):
    rules = Rules(dice=Dice.parse(dice), finish=finish, pool=True)
    values = PoolValues(preset(board), rules)
    assert values.par == pytest.approx(par, abs=1e-6)
    assert values.turns_taking_the_furthest() == pytest.approx(furthest, abs=1e-6)
    assert analyse(preset(board), rules) == analyse(preset(board), replace(rules, pool=False))


def test_two_small_throws_can_beat_a_large_one(classic):
    game = lying(73, 3, 4, 6)
    assert [round(classic.values.after(pick), 4) for pick in game.picks] == [1, 1, 5.1683]
    lost = [classic.judge(game, roll).turns_lost for roll in game.allowed_rolls]
    assert [round(turns, 2) for turns in lost] == [0, 0, 4.17]


@settings(max_examples=25)
@given(
    st.sampled_from([preset("kids"), preset("jungle")]) | boards(),
    st.sampled_from([dice for dice in DICE if dice.highest <= 12]),
    st.sampled_from(Finish),
    st.integers(0, 999),
)
def test_turns_are_par_plus_turns_lost_less_luck(board, dice, finish, seed):
    try:
        lobby = new_game(board, race_rules(Rules(dice=dice, finish=finish)))
    except BoardError:
        assume(False)
    roller, whim = SeededRoller(str(seed)), random.Random(seed)
    best_play = BestPlay(board, lobby.rules)
    turns, throws, total = [], first_throws(lobby, roller), best_play.par
    while (game := game_after(lobby, turns, throws)).picks:
        roll = whim.choice([*game.picks, *[best_play.best(game)] * 3]).roll
        verdict = best_play.judge(game, roll)
        total += verdict.turns_lost - verdict.luck
        turn, throws = play_turn(game, roll.keep, roller)
        turns.append(turn)
    assume(game.winner is not None)
    assert len(turns) == pytest.approx(total, abs=1e-5)
    # The sum above holds for any values. They are the right ones only if luck averages nothing.
    chances = dict(all_throws(dice))
    for at in (game_after(lobby, turns[:n], turns[n].throws) for n in range(1, len(turns))):
        dealt = {faces: replace(at, throws=(*at.left_over, faces)) for faces in chances}
        luck = (chances[f] * best_play.judge(g, g.allowed_rolls[0]).luck for f, g in dealt.items())
        assert sum(luck) == pytest.approx(0, abs=1e-6)


def test_a_taken_throw_is_replaced_and_the_others_stay_in_order():
    game = started("classic", POOL, roller := ScriptedRoller([3, 5, 2, 6]))
    assert (game.throws, game.left_over) == (((3,), (5,), (2,)), ())
    game, happened = game.play(Roll(0, keep=1), roller)
    assert happened == (
        events.DiceRolled(0, (5,)),
        events.ThrowsLeft(0, ((3,), (2,))),
        events.PlayerMoved(0, 0, 5),
        events.TurnStarted(1),
    )
    assert (game.left_over, game.new_throws) == (((3,), (2,)), ((6,),))


def test_no_throw_is_drawn_before_its_roll_comes_up():
    """A game holds no roller, so neither it nor its events can hold a throw not yet drawn."""
    game = started("kids", replace(POOL, bonus=True), roller := Noted())
    while game.phase is Phase.PLAYING:
        assert roller.asked == list(range(1, game.rolls + 4)) and len(game.throws) == 3
        game = game.play(game.picks[-1].roll, roller).game
    assert (len(roller.asked), game.throws) == (game.rolls + 2, ())


@pytest.mark.parametrize("rolls", [0, 1])
def test_leaving_and_pausing_change_nothing_in_the_pool(rolls):
    roller = SeededRoller("waiting")
    game = started("classic", Rules(pool=True, dice=Dice(1, 100)), roller, players=4)
    if rolls:
        game = game.play(game.allowed_rolls[0], roller).game
    after, order = game, [game.players[(game.turn + n) % 4].id for n in range(4)]
    for command in (Leave(order[0]), Pause(), Leave(order[1]), Resume()):
        after = after.play(command, roller).game
        assert (after.throws, after.left_over) == (game.throws, game.left_over)
    dealt = [each.play(each.allowed_rolls[0], roller).game.new_throws for each in (game, after)]
    assert dealt == [(roller.roll(Dice(1, 100), rolls + 4),)] * 2


def test_with_two_dice_and_exact_any_throw_wins_from_one_square_short():
    game = lying(99, (1, 1), (3, 4), (6, 6), dice="2d6", finish="exact", bonus=True)
    assert [(pick.end, pick.again) for pick in game.picks] == [(100, False)] * 3
    won, happened = game.play(Roll(0, keep=2), Plain(0))
    assert won.winner == 0 and events.PlayerMoved(0, 99, 100) in happened
    two_short = lying(98, (1, 1), (3, 4), (6, 6), board=None, dice="2d6", finish="exact")
    assert [pick.end for pick in two_short.picks] == [100, 98, 98]
    rival_short = lying(0, (1, 1), (3, 4), (6, 6), rival=99, dice="2d6", finish="exact")
    assert len(rival_short.play(Roll(0, keep=0), Plain(0)).game.new_throws[0]) == 2


@pytest.mark.parametrize(
    ("game", "ends"),
    [
        (lying(10, 2, 5, 2), [12, 15]),
        (lying(10, 2, 2, 2), [12]),
        (lying(97, 2, 4, 2), [99, 99]),
        (lying(10, (2, 2), (1, 3), (3, 1), dice="2d6"), [14]),
        (lying(10, (2, 2), (1, 3), (3, 1), dice="2d6", bonus=True), [14, 14]),
    ],
)
def test_equal_throws_are_one_pick_and_throws_that_end_alike_are_two(game, ends):
    assert [pick.end for pick in game.picks] == ends
    assert game.allowed_rolls == tuple(pick.roll for pick in game.picks)
    if len(ends) == 1:
        assert game.play(Roll(0), Plain(0)).game.player(0).square == ends[0]
        return
    for roll, reason in [(Roll(0), Reason.KEEP_ONE), (Roll(0, keep=3), Reason.NOT_ON_OFFER)]:
        with pytest.raises(Refusal) as refusal:
            game.play(roll, Plain(0))
        assert refusal.value.reason is reason


def test_pool_replaces_choice(classic):
    both, roller = Rules(pool=True, choice=True), SeededRoller("both")
    one, other = (started("classic", rules, roller) for rules in (POOL, both))
    assert one.throws == other.throws
    roll = one.allowed_rolls[0]
    assert one.play(roll, roller).events == other.play(roll, roller).events
    prepared = Prepared(other.board, both)
    assert prepared.odds is None and prepared.best_play.par == classic.par


@pytest.mark.parametrize(
    ("square", "rival", "throws", "taken"),
    [
        (0, 0, (6, 1, 3), [6, 1, 1]),
        (97, 0, (4, 2, 1), [4, 2, 4]),  # Both end on 99, and the 4 leaves the rival less.
        (30, 78, (2, 4, 5), [5, 5, 2]),  # The 2 would take the rival to the ladder on 80.
        (98, 95, (5, 2, 6), [6, 2, 2]),
    ],
)
def test_levels(classic, square, rival, throws, taken):
    game = lying(square, *throws, rival=rival)
    assert [throws[computer_roll(game, level, classic).keep] for level in Level] == taken


def test_with_no_table_hard_still_wins_about_two_duels_of_three(classic):
    roller, duels, wins = Plain("duels"), 300, 0
    for duel in range(duels):
        game, hard = started("classic", POOL, roller), duel % 2
        while game.phase is Phase.PLAYING:
            level = Level.HARD if game.current.id == hard else Level.NORMAL
            game = game.play(computer_roll(game, level, classic), roller).game
        wins += game.winner == hard
    assert wins / duels == pytest.approx(0.68, abs=0.06)


def test_a_race_has_pool_or_choice_and_dice_that_can_be_valued():
    assert is_for_a_race(Rules(pool=True, dice=Dice(1, 20))) and is_for_a_race(Rules(choice=True))
    for rules in (Rules(), replace(POOL, bonus=True), replace(POOL, dice=Dice(3, 100))):
        assert not is_for_a_race(rules)
