"""Which servers the bot has said hello to."""

from storage.db.database import Database
from storage.model.owed import Item, Topic
from storage.schema import servers
from storage.servers.owed import owe
from storage.servers.servers import lock_server


class Greetings:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def owe_hello(self, guild_id: int) -> None:
        """Does nothing for a server that was owed one before."""
        if await self._database.rows(servers.select().filter_by(guild_id=guild_id, greeted=True)):
            return
        async with self._database.write() as connection:
            if not (await lock_server(connection, guild_id)).greeted:
                await lock_server(connection, guild_id, greeted=True)
                await owe(connection, Item(guild_id, Topic.HELLO, 0), 0)
