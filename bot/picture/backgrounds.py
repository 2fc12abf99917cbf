"""Boards that are painted already. Both stores are bounded, and no lock is held while painting."""

from collections import OrderedDict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from threading import Lock

import numpy as np

from bot.picture.artwork import paint_board
from bot.picture.grid import Grid, grid_for
from bot.picture.palette import Pixels, blend_table, nearest
from bot.picture.pen import Curve
from bot.picture.png import BANDS, Band, deflate_bands, inflate_bands
from engine import Game, Jump
from engine.power_ups import PowerUpSquares

_Key = tuple[int, tuple[Jump, ...], PowerUpSquares]


@dataclass(frozen=True, eq=False)
class Background:
    """Kept deflated, at a tenth of the size, so that hundreds fit."""

    grid: Grid
    routes: Mapping[int, Curve]
    bands: Mapping[int, Band]

    @property
    def weight(self) -> int:
        """Its bytes, with an allowance for Python's own."""
        return sum(len(band.deflated) + 200 for band in self.bands.values()) + sum(
            route.nbytes + 200 for route in self.routes.values()
        )


class Backgrounds:
    """Drops the least recently used when the whole weighs more than `budget` bytes."""

    def __init__(self, budget: int) -> None:
        self._room = budget
        self._kept: OrderedDict[_Key, Background] = OrderedDict()
        self._lock = Lock()

    def find(self, game: Game) -> Background | None:
        key = _key(game)
        with self._lock:
            if background := self._kept.get(key):
                self._kept.move_to_end(key)
            return background

    def prepare(self, game: Game) -> Background:
        return self.find(game) or self._keep(_key(game), _paint(game))

    def _keep(self, key: _Key, background: Background) -> Background:
        with self._lock:
            if key in self._kept:
                return self._kept[key]
            self._kept[key] = background
            self._room -= background.weight
            while self._room < 0:
                self._room += self._kept.popitem(last=False)[1].weight
            return background


BACKGROUNDS = Backgrounds(budget=20_000_000)


@lru_cache(maxsize=24)
def pixels_of(background: Background) -> Pixels:
    """Inflating takes about a millisecond, which the busiest boards are spared."""
    return np.ascontiguousarray(inflate_bands(background.bands.values()))


def _key(game: Game) -> _Key:
    return game.board.size, game.board.jumps, game.power_ups


def _paint(game: Game) -> Background:
    image, routes = paint_board(game.board, game.power_ups)
    bands = deflate_bands(nearest(np.asarray(image)), range(BANDS), quick=False)
    # Built now, so that a prepared board never waits for it.
    blend_table()
    return Background(grid_for(game.board.size), routes, bands)
