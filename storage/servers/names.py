"""Each player's latest display name on each server."""

from collections.abc import Mapping

from sqlalchemy.ext.asyncio import AsyncConnection

from storage.db.database import upsert
from storage.schema import names


async def save_names(connection: AsyncConnection, guild_id: int, given: Mapping[int, str]) -> None:
    insert = upsert(connection, names)
    await connection.execute(
        insert.on_conflict_do_update(
            index_elements=names.primary_key, set_={"name": insert.excluded.name}
        ),
        [{"guild_id": guild_id, "user_id": user, "name": name} for user, name in given.items()],
    )


async def names_of(connection: AsyncConnection, guild_id: int, users: list[int]) -> dict[int, str]:
    query = names.select().where(names.c.guild_id == guild_id, names.c.user_id.in_(users))
    return {row.user_id: row.name for row in await connection.execute(query)}
