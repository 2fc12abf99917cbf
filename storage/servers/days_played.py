"""The days on which somebody on a server entered the daily race."""

import sqlalchemy as sa

from storage.db.database import Database
from storage.schema import races


class DaysPlayed:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def since(self, guild_id: int, day: int) -> int | None:
        """The latest day, up to this one, that was played although the day before it was not."""
        eve = races.alias()
        played_eve = sa.exists().where(
            eve.c.guild_id == guild_id, eve.c.day == races.c.day - 1, eve.c.entered > 0
        )
        query = sa.select(races.c.day).filter_by(guild_id=guild_id)
        query = query.where(races.c.day <= day, races.c.entered > 0, ~played_eve)
        rows = await self._database.rows(query.order_by(races.c.day.desc()).limit(1))
        return next((row.day for row in rows), None)
