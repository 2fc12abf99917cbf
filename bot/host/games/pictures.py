"""A game's picture. A new board is painted in the lane; a move on it takes milliseconds here."""

import asyncio
from collections.abc import Sequence

from bot import picture
from bot.host.runtime.workers import Lane
from engine import Game
from engine.events import Event


class Pictures:
    def __init__(self, lane: Lane) -> None:
        self._lane = lane

    async def board(self, guild_id: int, game: Game, last_move: Sequence[Event] = ()) -> bytes:
        if not picture.is_prepared(game):
            async with self._lane.first_of_its_kind(guild_id, (game.board, game.power_ups)):
                if not picture.is_prepared(game):
                    await self._paint(guild_id, game)
        return picture.draw(game, last_move)

    async def _paint(self, guild_id: int, game: Game) -> None:
        async with self._lane.turn(guild_id, owed=True, board=game.board) as workers:
            # Another server may have gone first.
            if not picture.is_prepared(game):
                painted = await workers.call(picture.paint, game)
                await asyncio.to_thread(picture.keep, game, painted)
