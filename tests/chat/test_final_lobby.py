"""A final's lobby stays in the channel for its hash, so what it says must stay true."""

import re

from tests.chat.world import labels, text


async def test_a_started_finals_lobby_shows_no_player_as_absent(world):
    await world.run_race(world.guest, world.third, final=True)
    lobby = world.live
    published = re.search(r"Seed hash: \w{64}", text(lobby))[0]
    for member in (world.guest, world.third):
        await world.click(member, "Join")
    kept = next(message for message in world.posts() if message.id == lobby.id)
    assert (await world.match()).started and world.live.id != kept.id
    assert "⏳" not in text(kept) and "The final has started." in text(kept)
    assert "GUEST" in text(kept) and "THIRD" in text(kept)
    assert published in text(kept) and not labels(kept)
