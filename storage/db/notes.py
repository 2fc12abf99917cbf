"""Small facts that a process leaves for its next run, or for other processes."""

from collections.abc import Callable

import sqlalchemy as sa

from storage.db.database import Database, upsert
from storage.schema import notes


class Notes:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def get(self, name: str) -> str:
        """Empty where there is no such note."""
        rows = await self._database.rows(notes.select().where(notes.c.name == name))
        return str(rows[0].value) if rows else ""

    async def put(self, name: str, value: str) -> None:
        await self.change(name, lambda _old: value)

    async def change(self, name: str, change: Callable[[str], str]) -> str:
        """Atomic across processes."""
        named = notes.c.name == name
        async with self._database.write() as connection:
            lock = upsert(connection, notes).values(name=name, value="")
            await connection.execute(
                lock.on_conflict_do_update(index_elements=notes.primary_key, set_={"name": name})
            )
            old = (await connection.execute(sa.select(notes.c.value).where(named))).scalar_one()
            new = change(old)
            await connection.execute(notes.update().where(named).values(value=new))
        return new
