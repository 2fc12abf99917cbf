"""How a race's field is spread: who is where on the board, and a tally of the finishers."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from bot.picture.board.backgrounds import BACKGROUNDS
from bot.picture.board.stops import stop_stamps
from bot.picture.canvas.colours import GOLD, INK, SQUARES, WHITE
from bot.picture.canvas.emblems import draw_trophy
from bot.picture.canvas.grid import LANE_WIDTH, MARGIN, Grid
from bot.picture.canvas.pen import Pen
from bot.picture.canvas.sprites import Sprite, Stamp, make_sprite
from bot.picture.players.faces import NO_FACES, Faces
from bot.picture.players.placement import figure_stamps, token_size, token_stamps
from bot.picture.still import encode
from engine import Game

# The tally stands above the starting lane, where a game has its dice.
_TALLY_TOP = complex(MARGIN + LANE_WIDTH / 2, MARGIN)
_TALLY_HEAD, _TALLY_PITCH, _TALLY_TOKEN = 66, 38, 34
_MOST_COUNTED = 99


class Spread(NamedTuple):
    """`leaders` has the squares of the first six runs, best first, and run n has token n.

    `running` counts all the runs under way on each square, the leaders' too. In a tile race, the
    tokens that are `unfinished` may stand on the last square all the same.
    """

    leaders: Sequence[int]
    running: Mapping[int, int]
    finished: int
    unfinished: Collection[int] = ()


def draw_field(
    lobby: Game, spread: Spread, faces: Faces = NO_FACES, stops: Collection[int] = ()
) -> bytes:
    """An 800×600 PNG. Of the finishers, only the best stands on the last square."""
    background = BACKGROUNDS.prepare(lobby)
    grid = background.grid
    leaders = list(enumerate(spread.leaders))
    home = [token for token, at in leaders if at == grid.size and token not in spread.unfinished]
    squares = {token: at for token, at in leaders if token not in home[1:]}
    others = Counter(spread.running) - Counter(at for token, at in leaders if token not in home)
    markers = [
        _marker(grid, square, count, beside=square in squares.values())
        for square, count in others.items()
    ]

    def stamps(shown: Faces) -> list[Stamp]:
        tokens = token_stamps(grid, squares, winner=home[0] if home else None, faces=shown)
        tally = _tally(spread.finished, home[1:], shown)
        return stop_stamps(grid, stops) + tokens + markers + tally

    return encode(background, stamps, faces)


def _marker(grid: Grid, square: int, count: int, *, beside: bool) -> Stamp:
    """It counts the runners on a square who have no token, and stands `beside` any who have."""
    height = max(20, round(token_size(grid) * (0.6 if beside else 0.8)))
    if not square:
        at = grid.lane_spot(5) + 42j
    elif beside:
        at = grid.corner(square) + complex(grid.width - height * 0.4, height * 0.25)
    else:
        at = grid.spot(square)
    return Stamp.around(at, _marker_sprite(_count(count), height))


def _count(count: int) -> str:
    return str(count) if count <= _MOST_COUNTED else f"{_MOST_COUNTED}+"


@lru_cache(maxsize=64)
def _marker_sprite(count: str, height: int) -> Sprite:
    half = complex(height * (0.34 + 0.16 * len(count)), height / 2)

    def paint(pen: Pen) -> None:
        for colour, inset in ((WHITE, 0), (INK, 2)):
            corner = half - inset * (1 + 1j)
            pen.box(-corner, corner, colour, (corner.imag,) * 4)
        pen.write(count, 0, height * 0.48, WHITE, INK)

    return make_sprite(half, paint)


def _tally(finished: int, tokens: Sequence[int], faces: Faces) -> list[Stamp]:
    if not finished:
        return []
    height = _TALLY_HEAD + _TALLY_PITCH * len(tokens) + 4
    stamps = [
        Stamp.around(_TALLY_TOP + height * 0.5j, _panel(height)),
        Stamp.around(_TALLY_TOP + 50j, _marker_sprite(_count(finished), 26)),
    ]
    for row, token in enumerate(tokens):
        at = _TALLY_TOP + 1j * (_TALLY_HEAD + _TALLY_PITCH * (row + 0.5))
        stamps += figure_stamps(at, token, _TALLY_TOKEN, faces)
    return stamps


@cache
def _panel(height: int) -> Sprite:
    half = complex(LANE_WIDTH, height) / 2

    def paint(pen: Pen) -> None:
        pen.box(-half, half, GOLD.main, (12,) * 4)
        pen.box(-half + (2 + 2j), half - (2 + 2j), SQUARES[0], (10,) * 4)
        draw_trophy(pen.at(1j * (21 - half.imag), 16))

    return make_sprite(half, paint)
