import logging
import shutil

import pytest

from bot.app import opened
from tests.chat.world import StillEnv, World, new_bot
from tests.dice import LoadedDice
from tests.wire.contract import violations


@pytest.fixture
def dice():
    return LoadedDice()


@pytest.fixture
async def world(sqlite_address, migrated_file, dice, caplog):
    """Every test also checks that nothing was logged as an error, and that Discord's own
    description of its API allows every request."""
    shutil.copy(migrated_file, sqlite_address.path)
    async with opened(sqlite_address) as store:
        bot = new_bot(store, dice)
        env = StillEnv(bot.client)
        await env.start()
        world = World(env, bot, store, dice)
        await env.settle()
        yield world
        await env.shutdown()
    env.raise_errors()
    assert [v for r in env.http_requests for v in violations(r.method, r.path, r.json)] == []
    assert [r.getMessage() for r in caplog.get_records("call") if r.levelno >= logging.ERROR] == []
