from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageColor

from bot.host.archive.replay import render_race
from bot.picture import draw, replay
from bot.picture.canvas.colours import GOLD, INK, SQUARES, TOKEN_COLOURS
from bot.picture.canvas.grid import LANE_WIDTH, grid_for
from bot.picture.moves.dice import Throw
from bot.picture.moves.tray import tray_stamps
from engine import Board, Dice, Phase, Rules, SeededRoller, new_game, preset
from engine.board import MAX_SIZE, MIN_SIZE
from engine.dice import MAX_DICE
from engine.events import DiceRolled
from engine.run import first_throws, game_after, play_turn, race_rules
from storage.codec import Play, encode
from storage.model.seats import Review
from tests.picture.test_picks import covered, offering


def pool(*throws, rolls=1, **rules):
    return replace(offering(Board(400), [23] * 6, *throws, **rules), rolls=rolls)


def area(pixels, colour):
    return (pixels == ImageColor.getrgb(colour)).all(axis=-1).sum()


@pytest.fixture
def slots(rgb):
    """The pixels of the tray's three slots, from the top."""
    return lambda game, move=(): np.split(rgb(draw(game, move))[55:259, 2:62], 3)


@pytest.mark.parametrize("name", ["d6", "2d6", "d20"])
@pytest.mark.parametrize("changed", range(3))
def test_each_throw_has_its_own_slot_even_when_all_are_equal(name, changed, slots):
    dice = Dice.parse(name)
    equal = [(2,) * dice.count] * 3
    other = [(5,) * dice.count if n == changed else faces for n, faces in enumerate(equal)]
    before, after = slots(pool(*equal, dice=dice)), slots(pool(*other, dice=dice))
    assert all(area(slot, SQUARES[0]) > 200 for slot in before)
    differ = [(a != b).any() for a, b in zip(before, after, strict=True)]
    assert differ == [n == changed for n in range(3)]


def test_throws_left_over_lie_on_a_dark_ground_and_only_the_new_one_sparkles(slots):
    shown = slots(pool((3,), (3,), (3,)))
    assert [area(slot, INK) > 800 for slot in shown] == [True, True, False]
    assert [area(slot, GOLD.main) > 30 for slot in shown] == [False, False, True]


@pytest.mark.parametrize("count", [2, 3])
def test_where_every_throw_is_new_none_stands_out(count, slots):
    shown = slots(pool(*[(3,)] * count, rolls=0 if count == 3 else 5))
    assert [area(slot, TOKEN_COLOURS[0]) > 1000 for slot in shown] == [True, True, count == 3]
    assert not any(area(slot, GOLD.main) for slot in shown)


@pytest.mark.parametrize("turn", range(6))
def test_the_tray_has_the_colour_of_the_player_on_turn_and_the_last_die_the_rollers(turn, rgb):
    roller = (turn - 1) % 6
    pixels = rgb(draw(pool((1,), (2,), (3,), turn=turn), [DiceRolled(roller, (4,))]))[:, :64]
    assert [area(pixels[:50], c) > 200 for c in TOKEN_COLOURS] == [n == roller for n in range(6)]
    assert [area(pixels[50:263], c) > 500 for c in TOKEN_COLOURS] == [n == turn for n in range(6)]


@pytest.mark.parametrize("count", range(1, MAX_DICE + 1))
def test_the_tray_keeps_clear_of_the_last_dice_the_lane_and_every_number(count):
    grids = [grid_for(size) for size in range(MIN_SIZE, MAX_SIZE + 1)]
    numbers = min(grid.number_box(1)[0].real for grid in grids)
    lane = min(grid.lane_spot(0).imag for grid in grids) - LANE_WIDTH / 2
    tray = covered(tray_stamps(pool(*[(6,) * count] * 3, dice=Dice(count))))
    last = covered(Throw(0, (6,) * count).stamps_above_tray(6))
    assert last.any() and not (tray & last).any()
    rows, columns = (tray | last).nonzero()
    assert columns.max() <= numbers and rows.max() <= lane


def test_the_replay_of_a_pool_game_draws(played):
    outcomes = played(new_game(preset("kids"), Rules(pool=True)), 2)
    film = replay(outcomes[-1].game, [event for step in outcomes for event in step.events])
    assert Image.open(BytesIO(film)).n_frames > 20


def test_the_replay_of_a_pool_race_draws():
    lobby, roller = new_game(preset("kids"), race_rules(Rules())), SeededRoller("race")
    turns, throws = [], first_throws(lobby, roller)
    while (game := game_after(lobby, turns, throws)).phase is Phase.PLAYING:
        turn, throws = play_turn(game, 0, roller)
        turns.append(turn)
    film = render_race(lobby, [encode(Play(tuple(turns), (), Review()))] * 2, {})
    assert Image.open(BytesIO(film)).n_frames > 20
