"""On a board too crowded to draw every jump, the longest get a signpost that names their end."""

from PIL import Image

from bot.picture.colours import WHITE, Hue
from bot.picture.grid import Grid
from bot.picture.numbers import digit_width, write_number
from bot.picture.pen import Pen
from engine import Jump


def draw_signpost(pen: Pen, grid: Grid, jump: Jump, hue: Hue) -> None:
    """The plate, with an arrow up or down."""
    start, end = _plate(grid, jump)
    height = (end - start).imag
    pen.box(start, end, hue.dark, (height * 0.25,) * 4)
    arrow = pen.at(
        start + height * (0.34 + 0.5j), height * (0.22 if jump.end > jump.start else -0.22)
    )
    arrow.shape((-1.2j, 1 + 1j, -1 + 1j), WHITE)


def label_signpost(image: Image.Image, grid: Grid, jump: Jump, hue: Hue) -> None:
    _, end = _plate(grid, jump)
    height = _digit_height(grid)
    corner = end - complex(digit_width(height) * len(str(jump.end)) + 2, height + 2)
    write_number(image, jump.end, corner, height, WHITE, hue.dark)


def _digit_height(grid: Grid) -> int:
    return round(grid.digit_height * 0.8)


def _plate(grid: Grid, jump: Jump) -> tuple[complex, complex]:
    height = _digit_height(grid)
    end = grid.corner(jump.start) + grid.extent - round(grid.unit * 0.04) * (1 + 1j)
    width = digit_width(height) * len(str(jump.end)) + height + 2
    return end - complex(width, height + 4), end
