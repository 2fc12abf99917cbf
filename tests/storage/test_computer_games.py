"""Games against computers count the same whether they were saved or migrated."""

from bot.app import opened
from bot.host.games import actions
from storage.schema import luck
from tests.host.room import Room
from tests.storage.rerun import migration, rerun


async def counted(store):
    rows = await store.database.rows(luck.select().where(luck.c.what.like("computer%")))
    return {(row.user_id, row.what): row.times for row in rows if row.times}


async def test_the_migration_counts_as_a_save_does(sqlite_address):
    async with opened(sqlite_address) as store:
        room = Room(store)
        for computers in (1, 2):
            await room.game(players=1, computers=computers, board="kids")
            while (await room.match()).live:
                await room.act(1, actions.roll)
        saved = await counted(store)
        await store.database.change(luck.delete())
        await rerun(store, migration("0004_games_against_computers").upgrade)
        assert await counted(store) == saved and saved[1, "computer games"] == 2
