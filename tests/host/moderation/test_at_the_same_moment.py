"""Bans and erasures that race a game. An erasure may come from another process."""

import asyncio

from bot.host.games import actions, time_limits
from engine.events import EndCause
from storage import schema
from tests.host.room import CHANNEL, GUILD, Room
from tests.storage.matches import store_win

TRIES = 12


async def after(turns, work):
    for _ in range(turns):
        await asyncio.sleep(0.0005)
    return await work


async def race(*works):
    return await asyncio.gather(*works, return_exceptions=True)


async def test_a_ban_that_lands_during_a_new_game_or_a_join_leaves_no_seat(room):
    moderator = room.actor(99, moderator=True, server_moderator=True)
    await room.open(98)
    for user in range(TRIES):
        await race(
            room.open(user, channel_id=100 + user),
            room.services.lobbies.join(room.actor(user)),
            after(user, room.services.moderation.ban(moderator, user)),
        )
        assert await room.store.erasure.seats_taken(user) == []


async def test_an_erasure_that_races_a_join_leaves_no_nameless_seat(room):
    other = Room(room.store)
    for user in range(TRIES):
        here = {"channel_id": 100 + user}
        await room.open(1000 + user, **here)
        await race(
            room.services.lobbies.join(room.actor(user, name="Joiner", **here)),
            after(user // 2, other.services.privacy.forget(other.actor(user))),
        )
        match = await room.store.games.latest(100 + user)
        assert match.seats.users.keys() == set(match.seated) and match.seats.names[1]


async def test_two_rivals_can_be_erased_at_once(room):
    for _ in range(TRIES):
        await store_win(room.store, 1, 2)
        await store_win(room.store, 2, 1)
        assert await race(*map(room.store.erasure.forget, (1, 2))) == [None, None]
    assert await room.store.database.rows(schema.rivals.select()) == []


async def test_a_seat_on_a_server_that_removed_the_bot_does_not_hold_up_an_erasure(room):
    await room.services.settings.get(GUILD, application_id=7)
    await room.game(players=3)
    await room.services.departures.reconcile_servers(GUILD, 7, present=set())
    await room.services.privacy.forget(room.actor(2))
    match = await room.match()
    assert (match.seated, match.seats.users) == ([0, 2], {0: 1, 2: 3})


async def test_the_game_ends_when_the_only_player_who_did_not_ask_times_out(room):
    await room.game(players=3)
    for user in (1, 2):
        await room.act(user, actions.end)
    for _ in range(3):
        for user in (1, 2):
            await room.act(user, actions.roll)
        room.now += 60
        for _ in ("ping", "time out"):
            await room.services.games.apply(CHANNEL, time_limits.ring)
    assert (await room.match()).game.end_cause is EndCause.AGREED
