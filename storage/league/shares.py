"""Marks a run as shared, in the same transaction that makes its post owed."""

from dataclasses import replace

import sqlalchemy as sa

from storage import codec
from storage.db.database import Database, lock_people
from storage.model.owed import Contents, Topic
from storage.model.race import Run
from storage.schema import runs
from storage.servers.owed import owe_next
from storage.servers.servers import lock_server


class ShareStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def share(self, guild_id: int, run: Run, post: Contents) -> bool:
        """Returns False if the run was shared already, or its runner has just been erased."""
        marking = _update(run).filter_by(shared=False, user_id=post.user_id).values(shared=True)
        async with self._database.write() as connection:
            await lock_people(connection)
            await lock_server(connection, guild_id)
            if not (await connection.execute(marking)).rowcount:
                return False
            post = replace(post, details=codec.encode(run.race_id))
            await owe_next(connection, guild_id, Topic.SHARE, post)
        return True

    async def take_back(self, run: Run) -> None:
        await self._database.change(_update(run).values(shared=False))


def shared_race(post: Contents) -> int:
    """The id of the race whose run is to be posted."""
    return codec.decode(int, post.details or b"")


def _update(run: Run) -> sa.Update:
    return runs.update().filter_by(race_id=run.race_id, number=run.number)
