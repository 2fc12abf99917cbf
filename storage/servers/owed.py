"""Posts and role changes that the bot still owes servers.

An item is saved in the same transaction as its cause, and deleted once it is done.
"""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.db.database import Database, upsert, within
from storage.model.league import DAY
from storage.model.owed import Item, Topic
from storage.model.scope import Scope
from storage.schema import news, servers

# Seconds to wait after a week ends, so that a win from just before midnight is saved first.
_GRACE = 60


async def owe(connection: AsyncConnection, item: Item, due_at: float) -> None:
    insert = upsert(connection, news).on_conflict_do_nothing()
    await connection.execute(insert, {**item._asdict(), "due_at": due_at})


async def owe_week(connection: AsyncConnection, guild_id: int, week: int) -> None:
    for kind in (Topic.WEEK, Topic.ROLE):
        await owe(connection, Item(guild_id, kind, week), (week + 7) * DAY + _GRACE)


class OwedStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def owed(self, scope: Scope) -> list[tuple[Item, float]]:
        rows = await self._database.rows(news.select().where(within(news.c.guild_id, scope)))
        return [(Item(row.guild_id, Topic(row.kind), row.subject), row.due_at) for row in rows]

    async def claim(self, item: Item, now: float, until: float) -> float | None:
        """Reserve an item until `until`, so that no other process works on it.

        Returns when it was first claimed, or None if it is done, not due, or reserved already.
        """
        first = sa.func.coalesce(news.c.first_tried_at, now)
        claim = news.update().where(_is(item), news.c.due_at <= now)
        async with self._database.write() as connection:
            claim = claim.values(due_at=until, first_tried_at=first)
            if not (await connection.execute(claim)).rowcount:
                return None
            tried = sa.select(news.c.first_tried_at).where(_is(item))
            return float((await connection.execute(tried)).scalar_one())

    async def done(self, item: Item) -> None:
        async with self._database.write() as connection:
            if item.kind is Topic.WEEK:
                await _drop_salt(connection, item.guild_id, item.subject)
            await connection.execute(news.delete().where(_is(item)))


def _is(item: Item) -> sa.ColumnElement[bool]:
    return sa.and_(*(news.c[name] == value for name, value in item._asdict().items()))


async def _drop_salt(connection: AsyncConnection, guild_id: int, week: int) -> None:
    over = servers.update().filter_by(guild_id=guild_id, salt_week=week)
    await connection.execute(over.values(salt=None, salt_week=None))
