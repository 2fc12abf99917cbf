from dataclasses import replace

import pytest
from PIL import Image, ImageColor, ImageDraw

from bot.picture import draw
from bot.picture.canvas.colours import TOKEN_COLOURS
from bot.picture.canvas.grid import LANE_WIDTH, grid_for
from bot.picture.moves.dice import Throw
from engine import Board, Dice, Rules
from engine.board import MAX_SIZE, MIN_SIZE
from engine.dice import MAX_DICE
from engine.events import DiceRolled


@pytest.fixture
def thrown(position, rgb):
    """The corner of the picture that holds one die."""

    def look(face, sides=6, player="p0"):
        game = replace(position(Board(), [0] * 6), rules=Rules(dice=Dice(1, sides)))
        return rgb(draw(game, [DiceRolled(player, (face,))]))[:80, :64]

    return look


@pytest.mark.parametrize("face", range(1, 7))
def test_a_six_sided_die_has_as_many_pips_as_was_thrown(face, thrown):
    white = Image.fromarray((thrown(face) > 200).all(axis=-1)).convert("L")
    pips = 0
    # The box leaves out the die's rim.
    white = white.crop((14, 19, 50, 55))
    while 255 in (pixels := white.tobytes()):
        ImageDraw.floodfill(white, divmod(pixels.index(255), white.width)[::-1], 0)
        pips += 1
    assert pips == face


def test_every_face_of_every_die_looks_different(thrown):
    faces = [(face, sides) for sides in (2, 4, 6, 8, 10, 12, 20) for face in range(1, sides + 1)]
    faces.append((100, 100))
    assert len({thrown(*face).tobytes() for face in faces}) == len(faces)


@pytest.mark.parametrize("sides", [4, 6, 8, 12, 20])
def test_dice_have_the_rollers_colour(sides, thrown):
    for player in range(7):
        die = thrown(1, sides, f"p{player}")
        areas = [(die == ImageColor.getrgb(colour)).all(axis=-1).sum() for colour in TOKEN_COLOURS]
        assert [area > 200 for area in areas] == [token == player for token in range(6)]


@pytest.mark.parametrize("count", range(1, MAX_DICE + 1))
def test_dice_keep_clear_of_every_board_its_lane_and_each_other(count):
    grids = [grid_for(size) for size in range(MIN_SIZE, MAX_SIZE + 1)]
    board = min(grid.origin.real for grid in grids)
    lane = min(grid.lane_spot(0).imag for grid in grids) - LANE_WIDTH / 2 - 2
    stamps = Throw(0, (6,) * count).stamps(6)
    covered = [
        (left + x, top + y)
        for sprite, left, top in stamps
        for y, x in zip(*(sprite >> 16).nonzero(), strict=True)
    ]
    assert len(stamps) == count
    assert len(set(covered)) == len(covered)
    assert all(0 <= x < board and 0 <= y < lane for x, y in covered)
