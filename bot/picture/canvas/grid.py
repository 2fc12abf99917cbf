"""Where each square lies in the picture."""

from dataclasses import dataclass
from functools import lru_cache
from math import ceil

WIDTH, HEIGHT = 800, 600
MARGIN = 10
# Square 0 is a lane down the left side, which runs into square 1.
LANE_WIDTH = 48
LANE_PITCH = 44
_LEFT = MARGIN + LANE_WIDTH + 6
_ACROSS, _DOWN = WIDTH - MARGIN - _LEFT, HEIGHT - 2 * MARGIN + 4


@dataclass(frozen=True, slots=True)
class Grid:
    """Sizes are whole pixels: sharp edges look better and compress better."""

    size: int
    columns: int
    rows: int
    width: int
    height: int
    gap: int
    origin: complex
    digit_height: int

    @property
    def unit(self) -> float:
        """The length, in pixels, that everything drawn on a square is scaled by."""
        return min(self.height, self.width / 1.25, 124)

    @property
    def extent(self) -> complex:
        return complex(self.width, self.height)

    def row(self, square: int) -> int:
        return (square - 1) // self.columns

    def heading(self, square: int) -> int:
        """1 where play runs to the right, -1 where it runs to the left."""
        return -1 if self.row(square) % 2 else 1

    def corner(self, square: int) -> complex:
        """The top left of a square."""
        row, along = divmod(square - 1, self.columns)
        column = self.columns - 1 - along if row % 2 else along
        return self.origin + complex(column * self.width, -row * (self.height + self.gap))

    def spot(self, square: int) -> complex:
        """Where things stand on a square: off centre, clear of its number."""
        across = 0.68 if square == self.size else 0.6
        return self.corner(square) + complex(
            self.width * across, (self.height + self.digit_height + 1) / 2
        )

    def lane_spot(self, token: int) -> complex:
        """Each token has its own place on square 0."""
        bottom = self.origin.imag + self.height
        return complex(MARGIN + LANE_WIDTH / 2, bottom - 72 - LANE_PITCH * (5 - token))

    def number_box(self, square: int) -> tuple[complex, complex]:
        inset = round(self.digit_height * 0.6 - 4.4)
        start = self.corner(square) + complex(inset + 1, inset)
        return start, start + self.digit_height * complex(0.84 * len(str(square)), 1)

    def on_number(self, point: complex, reach: float) -> bool:
        """Whether something of radius `reach` at this point would touch the square's number."""
        row = int((self.origin.imag + self.height - point.imag) // (self.height + self.gap))
        column = int((point.real + reach - self.origin.real) // self.width)
        square = row * self.columns + (self.columns - column if row % 2 else column + 1)
        start, end = _number_box(self.size, square)
        return (
            start.real - reach < point.real < end.real + reach
            and start.imag - reach < point.imag < end.imag + reach
        )


@lru_cache(maxsize=512)
def grid_for(size: int) -> Grid:
    columns = max(range(3, 24), key=lambda columns: _merit(size, columns))
    rows = ceil(size / columns)
    width, pitch = _ACROSS // columns, _DOWN // rows
    gap = 2 if rows > 14 else 4 if rows > 6 else 6
    height = pitch - gap
    left = _LEFT + (_ACROSS - columns * width) // 2
    bottom = (HEIGHT + rows * pitch - gap) // 2
    digit_height = round(min(6.5 + min(height, width / 1.2) * 0.16, 30))
    return Grid(
        size, columns, rows, width, height, gap, complex(left, bottom - height), digit_height
    )


@lru_cache(maxsize=2048)
def _number_box(size: int, square: int) -> tuple[complex, complex]:
    """Cached, because it is called for every dot of every trail."""
    return grid_for(size).number_box(square)


def _merit(size: int, columns: int) -> float:
    """Scores a layout with this many columns.

    Large squares, a little wider than high, score best. Full rows and rows of ten get a bonus, as
    they are easier to read.
    """
    room = min(_ACROSS / columns / 1.15, _DOWN / ceil(size / columns))
    return room * (1.08 if size % columns == 0 else 1) * (1.09 if columns % 10 == 0 else 1)
