"""Each period's champion, who holds each server's champion's role, and who chose that role.

Holders are stored because the bot does not get members' roles from Discord's gateway.
"""

import sqlalchemy as sa

from storage.db.database import Database, lock_people, upsert
from storage.model.league import Champion
from storage.model.owed import Item
from storage.model.settings import Holder
from storage.schema import champions, role_holders, servers, standings
from storage.servers.names import names_of
from storage.servers.owed import owe_week
from storage.servers.servers import banned_on, lock_server


class Champions:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, period: Item) -> Champion | None:
        query = sa.select(*champions.c["user_id", "points"]).filter_by(**period._asdict())
        async with self._database.read() as connection:
            if not (row := (await connection.execute(query)).first()):
                return None
            names = await names_of(connection, period.guild_id, [row.user_id])
        return Champion(row.user_id, names.get(row.user_id), row.points)

    async def crown(self, period: Item, user_id: int, points: int, now: float) -> None:
        """Does nothing if the period has a champion, or the member was just erased or banned."""
        guild_id = period.guild_id
        listed = sa.select(standings.c.user_id).filter_by(guild_id=guild_id, user_id=user_id)
        listed = listed.where(standings.c.user_id.not_in(banned_on(guild_id, now)))
        row = {**period._asdict(), "user_id": user_id, "points": points}
        async with self._database.write() as connection:
            await lock_people(connection)
            await lock_server(connection, guild_id)
            if await connection.scalar(sa.select(listed.exists())):
                insert = upsert(connection, champions).on_conflict_do_nothing()
                await connection.execute(insert, row)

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
