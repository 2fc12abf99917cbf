"""Prepared odds and best play for the boards in play, within a fixed amount of memory."""

from cachetools import LRUCache

from bot.host.runtime.workers import Workers
from engine import Board, Game, Rules
from engine.analysis.prepared import Prepared, needs_preparing

CAPACITY = 16 * 2**20


class OddsCache:
    def __init__(self, workers: Workers) -> None:
        self._workers = workers
        self._prepared = LRUCache[tuple[Board, Rules], Prepared](CAPACITY, lambda odds: odds.nbytes)

    def known(self, game: Game) -> Prepared | None:
        return self._prepared.get((game.board, game.rules))

    async def get(self, guild_id: int, game: Game) -> Prepared | None:
        if not needs_preparing(game.rules):
            return None
        if not (odds := self.known(game)):
            async with self._workers.turn_for_game(guild_id, game.board) as call:
                # An earlier job may have done it while this one waited.
                odds = self.known(game) or await call(Prepared, game.board, game.rules)
                self._prepared[game.board, game.rules] = odds
        return odds
