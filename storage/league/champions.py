"""Who holds each server's champion's role, and who chose that role.

Holders are stored because the bot does not get members' roles from Discord's gateway.
"""

import sqlalchemy as sa

from storage.db.database import Database, lock_people, upsert
from storage.model.settings import Holder
from storage.schema import role_holders, servers
from storage.servers.owed import owe_week
from storage.servers.servers import lock_server


class Champions:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def holders(self, guild_id: int) -> list[Holder]:
        query = sa.select(*role_holders.c["user_id", "role_id"]).filter_by(guild_id=guild_id)
        return [Holder(*row) for row in await self._database.rows(query)]

    async def add(self, guild_id: int, holder: Holder, week: int) -> None:
        """Record a holder, and schedule the end of the next week, when the role is taken back."""
        async with self._database.write() as connection:
            await owe_week(connection, guild_id, week + 7)
            insert = upsert(connection, role_holders).on_conflict_do_nothing()
            await connection.execute(insert, {"guild_id": guild_id, **holder._asdict()})

    async def remove(self, guild_id: int, holder: Holder) -> None:
        await self._database.change(
            role_holders.delete().filter_by(guild_id=guild_id, **holder._asdict())
        )

    async def chooser(self, guild_id: int) -> int | None:
        query = sa.select(servers.c.role_set_by).filter_by(guild_id=guild_id)
        return next((row.role_set_by for row in await self._database.rows(query)), None)

    async def note_chooser(self, guild_id: int, user_id: int | None) -> None:
        async with self._database.write() as connection:
            await lock_people(connection)
            await lock_server(connection, guild_id, role_set_by=user_id)
