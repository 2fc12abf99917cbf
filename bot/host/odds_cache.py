"""Prepared odds and best play for the boards in play, within a fixed amount of memory."""

from cachetools import LRUCache

from bot.host.lane import Lane
from engine import Board, Game, Rules
from engine.analysis.prepared import Prepared, needs_preparing

CAPACITY = 16 * 2**20


class OddsCache:
    def __init__(self, lane: Lane) -> None:
        self._lane = lane
        self._prepared = LRUCache[tuple[Board, Rules], Prepared](CAPACITY, lambda odds: odds.nbytes)

    async def get(self, guild_id: int, game: Game) -> Prepared | None:
        if not needs_preparing(game.rules):
            return None
        key = (game.board, game.rules)
        odds = self._prepared.get(key)
        if odds is None:
            async with self._lane.turn(guild_id, owed=True) as workers:
                odds = self._prepared.get(key) or await workers.call(Prepared, *key)
                self._prepared[key] = odds
        return odds
