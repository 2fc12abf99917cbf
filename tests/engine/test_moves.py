from dataclasses import replace

import pytest

from engine import Board, Phase, PowerUp, Reason, Refusal, preset
from engine import events as e
from engine.power_ups import place_power_ups
from engine.strategy import sensible_roll
from tests.engine.positions import position, roll

SHIELD, DOUBLE = PowerUp.SHIELD, PowerUp.DOUBLE


@pytest.mark.parametrize(
    ("jumps", "finish", "start", "face", "happened"),
    [
        (
            {"ladders": {14: 31}},
            "bounce",
            10,
            4,
            [e.PlayerMoved(0, 10, 14), e.LadderClimbed(0, 14, 31)],
        ),
        ({}, "bounce", 97, 5, [e.PlayerMoved(0, 97, 100), e.Bounced(0, 100, 98)]),
        ({}, "bounce", 99, 6, [e.PlayerMoved(0, 99, 100), e.Bounced(0, 100, 95)]),
        ({}, "exact", 99, 4, [e.Overshot(0)]),
        (
            {"snakes": {97: 25, 25: 3}},
            "bounce",
            95,
            2,
            [e.PlayerMoved(0, 95, 97), e.SnakeHit(0, 97, 25), e.SnakeHit(0, 25, 3)],
        ),
        (
            {"snakes": {98: 42}},
            "bounce",
            97,
            5,
            [e.PlayerMoved(0, 97, 100), e.Bounced(0, 100, 98), e.SnakeHit(0, 98, 42)],
        ),
        (
            {"crocodiles": [8], "trampolines": [6]},
            "bounce",
            5,
            3,
            [e.PlayerMoved(0, 5, 8), e.CrocodileMet(0, 8, 6), e.TrampolineSprung(0, 6, 9)],
        ),
    ],
)
def test_known_moves(jumps, finish, start, face, happened):
    game, events = roll(position(start, board=Board.of(**jumps), finish=finish), face)
    assert events == (e.DiceRolled(0, (face,)), *happened, e.TurnStarted(1))
    assert game.player(0).square == getattr(happened[-1], "end", start)


@pytest.mark.parametrize(
    ("board", "finish", "start", "face"),
    [
        (None, "bounce", 94, 6),
        (None, "exact", 94, 6),
        (None, "any", 99, 6),
        ("classic", "exact", 74, 6),
    ],
)
def test_the_last_square_wins_even_with_a_bonus_face(board, finish, start, face):
    game, events = roll(position(start, board=board, finish=finish, bonus=True), face)
    assert (game.phase, game.winner) == (Phase.FINISHED, 0)
    assert events[-1] == e.GameWon(0, turns=1, forfeit=False)
    assert e.BonusEarned(0) not in events


@pytest.mark.parametrize(
    ("dice", "faces", "again"),
    [
        ("d6", (6,), True),
        ("d6", (5,), False),
        ("d4", (4,), True),
        ("2d6", (2, 2), True),
        ("2d6", (6, 5), False),
    ],
)
def test_bonus(dice, faces, again):
    assert (roll(position(10, dice=dice, bonus=True), *faces).game.current.id == 0) is again


def test_a_bonus_roll_belongs_to_the_same_turn_and_survives_staying_put():
    game = roll(position(97, bonus=True, finish="exact"), 6).game
    assert roll(game, 3).events[-1] == e.GameWon(0, turns=1, forfeit=False)


def test_one_square_short_with_two_dice_rolls_one_and_earns_no_bonus():
    game = position(99, dice="2d6", finish="exact", bonus=True)
    assert roll(game, 6).game.current.id == 1
    assert roll(game, 1).game.winner == 0


def test_six_to_start_plays_the_roll_that_starts():
    game = position(0, dice="2d6", six_to_start=True)
    assert roll(game, 5, 1).events[1] == e.StartMissed(0)
    assert roll(game, 2, 6).game.player(0).square == 8


def test_bump_happens_where_the_chain_ends():
    board = Board.of(ladders={14: 31})
    game, events = roll(position(10, 31, 11, board=board, bump=True), 4)
    assert [player.square for player in game.players] == [31, 0, 11]
    assert e.PlayerBumped(1, 31, 0) in events
    assert roll(position(10, 31, board=board), 4).game.player(1).square == 31


def test_staying_put_collects_nothing_and_bumps_nobody():
    game = position(99, 99, finish="exact", bump=True, power_ups=True, marked={99: SHIELD})
    assert roll(game, 4).game.players[0].held == ()
    assert roll(game, 4).game.player(1).square == 99


@pytest.mark.parametrize(("held", "after"), [((), 1), ((SHIELD,), 2), ((SHIELD, SHIELD), 2)])
def test_a_player_holds_two_power_ups_at_most(held, after):
    game = position(10, power_ups=True, held=held, marked={13: DOUBLE})
    assert len(roll(game, 3).game.player(0).held) == after


def test_a_shield_stops_at_the_snakes_head_but_not_for_a_crocodile():
    board = Board.of(snakes={20: 5}, crocodiles=[22])
    game, events = roll(position(18, board=board, power_ups=True, held=(SHIELD,)), 4)
    assert events[2:4] == (e.CrocodileMet(0, 22, 20), e.ShieldSpent(0))
    assert (game.player(0).square, game.player(0).held) == (20, ())


@pytest.mark.parametrize(
    ("start", "square", "held"),
    [(10, 18, ()), (92, 100, ()), (93, 97, (DOUBLE,)), (0, 0, (DOUBLE,))],
)
def test_double_is_kept_when_it_cannot_be_played(start, square, held):
    game = position(start, power_ups=True, six_to_start=True, held=(DOUBLE,))
    player = roll(game, 4, double=True).game.player(0)
    assert (player.square, player.held) == (square, held)


def test_double_must_be_held():
    with pytest.raises(Refusal) as refusal:
        roll(position(10, power_ups=True), 4, double=True)
    assert refusal.value.reason is Reason.NO_DOUBLE


def test_power_ups_lie_on_the_same_free_squares_for_the_same_board():
    board = preset("classic")
    placed = dict(place_power_ups(board))
    assert placed == dict(place_power_ups(replace(board, name="other")))
    assert len(placed) == 5 and set(placed.values()) == set(PowerUp)
    assert not placed.keys() & {square for j in board.jumps for square in (j.start, j.end)}


def test_a_computer_doubles_in_the_open_but_not_into_snakes():
    pit = Board.of(snakes={58: 1, 60: 2, 62: 3})
    assert sensible_roll(position(10, board=pit, power_ups=True, held=(DOUBLE,))).double
    assert not sensible_roll(position(50, board=pit, power_ups=True, held=(DOUBLE,))).double


def test_five_thousand_rolls_end_the_game_with_no_result():
    game, events = roll(replace(position(10), rolls=4999), 1)
    assert (game.phase, game.winner) == (Phase.FINISHED, None)
    assert events[-1] == e.GameEnded(e.EndCause.TOO_LONG)
