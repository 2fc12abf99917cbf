"""Caches of painted boards. Both have a size limit, and no lock is held while painting."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from threading import Lock

import numpy as np
from cachetools import LRUCache

from bot.picture.board.artwork import paint_board
from bot.picture.canvas.grid import Grid, grid_for
from bot.picture.canvas.palette import Pixels, blend_table, nearest
from bot.picture.canvas.pen import Curve
from bot.picture.canvas.png import BANDS, Band, band_lines, deflate, inflate_bands
from engine import Game
from engine.power_ups import PowerUpSquares

_Key = tuple[str, PowerUpSquares]
# Leaves room under 100 kB for any tokens and trail.
_MOST_BYTES = 87_000


@dataclass(frozen=True, eq=False)
class Background:
    """A painted board.

    It is kept compressed, at an eighth of the size, so that about two hundred fit in the cache.
    """

    grid: Grid
    routes: Mapping[int, Curve]
    bands: tuple[Band, ...]

    @cached_property
    def file_size(self) -> int:
        return sum(len(band.deflated) for band in self.bands)

    @property
    def weight(self) -> int:
        """Its size in memory, in bytes, with an estimate for Python's overhead and the
        cache's key."""
        routes = sum(route.nbytes + 200 for route in self.routes.values())
        return self.file_size + routes + 200 * (BANDS + self.grid.size)


class Backgrounds:
    """Drops the least recently used when the whole weighs more than `budget` bytes."""

    def __init__(self, budget: int) -> None:
        self._kept = LRUCache[_Key, Background](budget, getsizeof=lambda kept: kept.weight)
        self._lock = Lock()

    def find(self, game: Game) -> Background | None:
        with self._lock:
            return self._kept.get(_key(game))

    def prepare(self, game: Game) -> Background:
        return self.find(game) or self.keep(game, paint(game))

    def keep(self, game: Game, background: Background) -> Background:
        # Build the blend table now, so that the first move on this board does not wait for it.
        blend_table()
        # `LRUCache` raises ValueError for an item that is larger than the whole cache.
        with self._lock, suppress(ValueError):
            return self._kept.setdefault(_key(game), background)
        return background


BACKGROUNDS = Backgrounds(budget=18_000_000)


@lru_cache(maxsize=16)
def pixels_of(background: Background) -> Pixels:
    """The decompressed pixels. That takes about a millisecond, so the latest few are cached."""
    return np.ascontiguousarray(inflate_bands(background.bands))


def _key(game: Game) -> _Key:
    return game.board.layout, game.power_ups


def already_painted(game: Game) -> Background | None:
    return BACKGROUNDS.find(game)


def keep(game: Game, background: Background) -> None:
    """Cache a background that a worker process painted. The first call is slow."""
    # The background arrives with a copy of its grid. Use the one that all boards of this size use.
    BACKGROUNDS.keep(game, replace(background, grid=grid_for(game.board.size)))


def paint(game: Game) -> Background:
    for detail in (1, 0.5, 0):
        image, routes = paint_board(game.board, game.power_ups, detail)
        pixels = nearest(np.asarray(image))
        bands = tuple(deflate(band_lines(pixels, number)) for number in range(BANDS))
        background = Background(grid_for(game.board.size), routes, bands)
        if background.file_size <= _MOST_BYTES:
            break
    return background
