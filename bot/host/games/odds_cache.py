"""Odds, best play and solved duels for the boards in play, within a fixed amount of memory."""

import asyncio
from collections.abc import Hashable

from cachetools import LRUCache

from bot.host.denial import Denied, Why
from bot.host.runtime.tasks import Tasks
from bot.host.runtime.workers import Workers
from engine import Game
from engine.analysis.duel import Duel, solve
from engine.analysis.prepared import Prepared, needs_preparing

CAPACITY = 24 * 2**20
_FAILURES_KEPT = 100


class OddsCache:
    def __init__(self, workers: Workers, tasks: Tasks) -> None:
        self._workers = workers
        self._tasks = tasks
        self._kept = LRUCache[Hashable, Prepared | Duel](CAPACITY, lambda kept: kept.nbytes)
        self._solving: dict[Hashable, asyncio.Task[None]] = {}
        self._unsolvable = LRUCache[Hashable, bool](_FAILURES_KEPT)

    def known(self, game: Game) -> Prepared | None:
        kept = self._kept.get((game.board, game.rules))
        return kept if isinstance(kept, Prepared) else None

    async def get(self, guild_id: int, game: Game) -> Prepared | None:
        if not needs_preparing(game.rules):
            return None
        if not (odds := self.known(game)):
            async with self._workers.turn_for_game(guild_id, game.board) as call:
                # An earlier job may have done it while this one waited.
                odds = self.known(game) or await call(Prepared, game.board, game.rules)
                self._kept[game.board, game.rules] = odds
        return odds

    def duel(self, guild_id: int, game: Game) -> Duel | None:
        """If it is not at hand, a worker starts on it, and nothing waits for that."""
        key = _duel_key(game)
        if isinstance(kept := self._kept.get(key), Duel):
            return kept
        if key not in self._solving and key not in self._unsolvable:
            self._solving[key] = self._tasks.spawn(self._solve(guild_id, game))
        return None

    async def wait_for_duel(self, guild_id: int, game: Game, patience: float) -> Duel | None:
        if not self.duel(guild_id, game) and (solving := self._solving.get(_duel_key(game))):
            await asyncio.wait([solving], timeout=patience)
        kept = self._kept.get(_duel_key(game))
        return kept if isinstance(kept, Duel) else None

    async def _solve(self, guild_id: int, game: Game) -> None:
        key = _duel_key(game)
        try:
            # Not in a game's turn, where a lobby could have to wait behind it.
            if duel := await self._workers.run(guild_id, solve, game.board, game.rules):
                self._kept[key] = duel
            else:
                self._unsolvable[key] = True
        except Denied as refusal:
            if refusal.why is not Why.BUSY:  # If the workers are busy, the next move asks again.
                self._unsolvable[key] = True
        finally:
            del self._solving[key]


def _duel_key(game: Game) -> Hashable:
    """A board's name and the number of seats make no difference to it."""
    return game.board.layout, game.rules.dice, game.rules.finish
