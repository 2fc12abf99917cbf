"""Replays are made one at a time, with a short queue."""

import asyncio
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bot.host.denial import Denied, Why
from bot.replay_worker import render_apart
from engine import Game

MOST_WAITING = 4


class Replays:
    def __init__(self) -> None:
        self._projector = asyncio.Lock()
        self._waiting = 0

    @contextmanager
    def place_in_queue(self) -> Iterator[None]:
        if self._waiting >= MOST_WAITING:
            raise Denied(Why.BUSY)
        self._waiting += 1
        try:
            yield
        finally:
            self._waiting -= 1

    async def render(self, game: Game, moves: Sequence[bytes]) -> bytes:
        async with self._projector:
            return await asyncio.to_thread(render_apart, game, moves)
