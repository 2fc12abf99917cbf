"""The deadlines of live games, read and moved without decoding a snapshot."""

from collections.abc import Sequence

import sqlalchemy as sa

from storage.db.database import Database, within
from storage.games.games import LIVE
from storage.model.clock import Deadline
from storage.model.scope import Scope
from storage.schema import games


class DeadlineStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def running(self, scope: Scope) -> list[Deadline]:
        names = ("id", "guild_id", "channel_id", "version", "phase", "since", "due_at", "saved_at")
        query = sa.select(*(games.c[name] for name in names)).where(
            LIVE, games.c.due_at.is_not(None), within(games.c.guild_id, scope)
        )
        return [Deadline(*row) for row in await self._database.rows(query.order_by(games.c.due_at))]

    async def move(self, clocks: Sequence[Deadline]) -> None:
        """Save new deadlines.

        Each holds the game's next version, so a game that has been saved since it was read is left
        alone.
        """
        if not clocks:
            return
        update = sa.update(games).where(
            games.c.id == sa.bindparam("game"), games.c.version == sa.bindparam("was")
        )
        rows = [
            {
                "game": clock.id,
                "was": clock.version - 1,
                "version": clock.version,
                "since": clock.counted_from,
                "due_at": clock.due_at,
                "saved_at": clock.saved_at,
            }
            for clock in clocks
        ]
        async with self._database.write() as connection:
            await connection.execute(update, rows)
