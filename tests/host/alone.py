"""A timed game, a ban and an erasure through the services alone. Run as a process of its own."""

import asyncio
import sys
from pathlib import Path

import pytest

from bot.host.denial import Denied
from bot.host.games import actions
from bot.host.servers.game_choices import GameChoices
from engine import events
from storage.db.address import Address
from storage.db.migrate import migrate
from storage.store import Store
from tests.host.room import Room


async def main(folder):
    store = Store(Address.of_file(Path(folder, "snakes.db")))
    await migrate(store.database)
    room = Room(store)
    services, changes = room.services, asyncio.Queue()
    services.scheduler.start()
    await services.lobbies.open(room.actor(1), GameChoices("gentle", timer=10))
    for user in (2, 3):
        await services.lobbies.join(room.actor(user))
    await room.act(1, actions.start)

    services.games.changes.subscribe(changes.put_nowait)
    loop = asyncio.get_running_loop()
    room.now += 10
    loop.time = lambda real=loop.time: real() + 10
    assert (await changes.get()).pinged
    assert (await changes.get()).find(events.DiceRolled).player == 0

    await services.moderation.ban(room.actor(9, moderator=True, server_moderator=True), 3)
    assert (await room.match()).seated == [0, 1]
    with pytest.raises(Denied, match="BANNED"):
        await services.lobbies.open(room.actor(3, channel_id=5), GameChoices())
    with pytest.raises(Denied, match="STILL_SEATED"):
        await services.privacy.forget(room.actor(1))
    await services.privacy.forget(room.actor(3))

    while (match := await room.match()).live:
        await room.act(match.game.current.id + 1, actions.roll)
    assert match.seats.users == {0: 1, 1: 2}
    assert sorted((await room.results()).values()) == [False, True]
    await store.database.close()
    assert "discord" not in sys.modules


asyncio.run(main(sys.argv[1]))
