"""Prepared odds for the boards in play, within a fixed amount of memory."""

import asyncio

from cachetools import LRUCache

from engine import Board, Game, Rules
from engine.analysis.odds import Odds, has_exact_odds

CAPACITY = 16 * 2**20


class OddsCache:
    def __init__(self) -> None:
        self._prepared = LRUCache[tuple[Board, Rules], Odds](CAPACITY, lambda odds: odds.nbytes)

    async def get(self, game: Game) -> Odds | None:
        if not has_exact_odds(game.rules):
            return None
        key = (game.board, game.rules)
        odds = self._prepared.get(key)
        if odds is None:
            odds = self._prepared[key] = await asyncio.to_thread(Odds, *key)
        return odds
