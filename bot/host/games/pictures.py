"""Boards and podiums. A board is painted once, by a worker. A move on it takes a few ms to draw."""

import asyncio
from collections.abc import Sequence

from cachetools import LRUCache

from bot import picture
from bot.host.runtime.workers import Workers
from engine import Game
from engine.events import Event

# Each is about 30 kB.
_PODIUMS_KEPT = 32


class Pictures:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._podiums = LRUCache[tuple[picture.Placed, ...], bytes](_PODIUMS_KEPT)
        self._drawing_a_podium = asyncio.Lock()

    async def board(self, guild_id: int, game: Game, last_move: Sequence[Event] = ()) -> bytes:
        if not picture.is_prepared(game):
            async with self._workers.turn_for_game(guild_id, game.board) as call:
                # An earlier job may have painted it while this one waited.
                if not picture.is_prepared(game):
                    await asyncio.to_thread(picture.keep, game, await call(picture.paint, game))
        return picture.draw(game, last_move)

    async def podium(self, places: tuple[picture.Placed, ...]) -> bytes:
        """Drawn in a thread, and kept for every server that has the same places."""
        async with self._drawing_a_podium:
            if places not in self._podiums:
                self._podiums[places] = await asyncio.to_thread(picture.draw_podium, places)
            return self._podiums[places]
