"""A game in a thread of its own."""

import discord
import pytest

from tests.chat.world import text


async def test_a_game_in_a_thread_of_its_own_may_take_days(world):
    world.allow_threads()
    answer = await world.run(world.host, "newgame", thread=True, timer=86400)
    (thread,) = world.channel.threads
    (lobby,) = world.posts(thread)
    assert f"<#{thread.id}>" in answer and "24 hours a turn" in text(lobby)
    assert lobby.channel.type is discord.ChannelType.public_thread
    assert [user.id for user in lobby.mentions] == [world.host.id] and await world.match() is None
    await world.click(world.guest, "Join", lobby)
    await world.run(world.host, "start", thread)
    assert "only in a text channel" in await world.private(
        world.third, "newgame", thread, thread=True
    )


@pytest.mark.parametrize(("who", "words"), [("bot", "I need"), ("host", "you need")])
async def test_a_thread_names_the_permission_that_is_missing(world, who, words):
    world.allow_threads()
    world.deny(world.bot_id if who == "bot" else world.host.id, create_public_threads=True)
    refusal = await world.private(world.host, "newgame", thread=True)
    assert words in refusal and "Create Public Threads" in refusal and not world.channel.threads


async def test_a_refused_game_opens_no_thread(world):
    world.allow_threads()
    assert "no board" in await world.private(world.host, "newgame", thread=True, board="nope")
    world.env.inject_error("POST", "/channels/*/threads", status=400, code=160006)
    assert "too many active" in await world.private(world.host, "newgame", thread=True)
    assert not world.channel.threads
