"""Prepared odds and best play for the boards in play, within a fixed amount of memory."""

from cachetools import LRUCache

from bot.host.runtime.workers import Lane
from engine import Board, Game, Rules
from engine.analysis.prepared import Prepared, needs_preparing

CAPACITY = 16 * 2**20


class OddsCache:
    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._prepared = LRUCache[tuple[Board, Rules], Prepared](CAPACITY, lambda odds: odds.nbytes)

    def known(self, game: Game) -> Prepared | None:
        return self._prepared.get((game.board, game.rules))

    async def get(self, guild_id: int, game: Game) -> Prepared | None:
        if not needs_preparing(game.rules):
            return None
        if odds := self.known(game):
            return odds
        key = (game.board, game.rules)
        async with self._lane.first_of_its_kind(guild_id, key):
            if odds := self.known(game):
                return odds
            async with self._lane.turn(guild_id, owed=True, board=game.board) as workers:
                # Another server may have gone first.
                odds = self._prepared[key] = self.known(game) or await workers.call(Prepared, *key)
        return odds
