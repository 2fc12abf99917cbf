"""A game's picture. A board is painted once, by a worker. Drawing a move on it takes a few ms."""

import asyncio
from collections.abc import Sequence

from bot import picture
from bot.host.runtime.workers import Workers
from engine import Game
from engine.events import Event


class Pictures:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers

    async def board(self, guild_id: int, game: Game, last_move: Sequence[Event] = ()) -> bytes:
        if not picture.is_prepared(game):
            async with self._workers.turn_for_game(guild_id, game.board) as call:
                # An earlier job may have painted it while this one waited.
                if not picture.is_prepared(game):
                    await asyncio.to_thread(picture.keep, game, await call(picture.paint, game))
        return picture.draw(game, last_move)
