"""A tile race's board: its stops, and teams on the last square that have not finished."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image

from bot.picture import Spread, draw, draw_field
from bot.picture.canvas.grid import grid_for
from engine import Board, Game
from engine.run import side_by_side
from engine.tiles import RULES

LOBBY = Game(Board(30), RULES)


def rgb(png):
    return np.asarray(Image.open(BytesIO(png)).convert("RGB"))


@pytest.mark.parametrize("size", [12, 100, 400])
def test_a_stop_sign_shows_beside_a_token_and_leaves_the_number(size):
    lobby, stop = Game(Board(size), RULES), size - 1
    spread = Spread([stop], {stop: 1}, 0)
    plain, signed = (rgb(draw_field(lobby, spread, stops=stops)) for stops in ((), (stop,)))
    rows, columns = np.nonzero((plain != signed).any(axis=2))
    number_ends = grid_for(size).number_box(stop)[1]
    assert len(rows) > 60
    assert rows.min() >= number_ends.imag or columns.min() >= number_ends.real


def test_a_team_on_the_last_square_is_not_crowned_until_it_finishes():
    field = draw_field(LOBBY, Spread([12, 30, 30], {12: 1, 30: 2}, 0, unfinished=[0, 1, 2]))
    assert np.array_equal(rgb(field), rgb(draw(side_by_side(LOBBY, [12, 30, 30]))))


def test_a_finisher_takes_nobody_off_the_count_of_the_last_square():
    alone, with_another = (draw_field(LOBBY, Spread([30], {30: n}, 1)) for n in (0, 1))
    assert alone != with_another


def test_the_crown_goes_to_the_finisher_whichever_token_that_is():
    finished, working = (
        rgb(draw_field(LOBBY, Spread([1, 30], {}, 1, unfinished))) for unfinished in ([0], [0, 1])
    )
    rows, _ = np.nonzero((finished != working).any(axis=2))
    assert rows.max() < grid_for(30).corner(1).imag / 2
