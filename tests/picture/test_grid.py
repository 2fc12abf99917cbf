from itertools import pairwise

from bot.picture.canvas.grid import HEIGHT, LANE_WIDTH, WIDTH, grid_for
from engine.board import MAX_SIZE, MIN_SIZE


def test_every_size_winds_upwards_inside_the_picture():
    for size in range(MIN_SIZE, MAX_SIZE + 1):
        grid = grid_for(size)
        corners = [grid.corner(square) for square in range(1, size + 1)]
        assert len(set(corners)) == size
        assert all(LANE_WIDTH < corner.real <= WIDTH - grid.width for corner in corners)
        assert all(0 <= corner.imag <= HEIGHT - grid.height for corner in corners)
        steps = {after - before for before, after in pairwise(corners)}
        assert steps == {grid.width, -grid.width, -1j * (grid.height + grid.gap)}


def test_the_longest_number_fits_its_square():
    for size in range(MIN_SIZE, MAX_SIZE + 1):
        grid = grid_for(size)
        assert grid.digit_height >= 10
        assert grid.number_box(size)[1].real <= grid.corner(size).real + grid.width


def test_a_hundred_squares_are_ten_by_ten():
    assert (grid_for(100).columns, grid_for(100).rows) == (10, 10)
