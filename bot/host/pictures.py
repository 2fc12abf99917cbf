"""Draws boards and replays without holding up the event loop."""

import asyncio
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

from bot import picture
from bot.host.denial import Denied, Why
from bot.replay_worker import render_apart
from engine import Game
from engine.events import Event

MOST_REPLAYS_WAITING = 4


class Pictures:
    def __init__(self) -> None:
        # One new board at a time: games that share it then find it ready. And always in the same
        # thread, because the C allocator keeps each thread's largest canvas for that thread.
        self._thread = ThreadPoolExecutor(1, "painter")
        self._one_replay = asyncio.Lock()
        self._replays_waiting = 0

    async def board(self, game: Game, last_move: Sequence[Event] = ()) -> bytes:
        if picture.is_prepared(game):
            return picture.draw(game, last_move)
        loop = asyncio.get_running_loop()
        return await loop.run_in_executor(self._thread, picture.draw, game, last_move)

    async def replay(self, game: Game, moves: Sequence[bytes]) -> bytes:
        if self._replays_waiting >= MOST_REPLAYS_WAITING:
            raise Denied(Why.BUSY)
        self._replays_waiting += 1
        try:
            async with self._one_replay:
                return await asyncio.to_thread(render_apart, game, moves)
        finally:
            self._replays_waiting -= 1
