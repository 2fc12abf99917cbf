"""Rematch opens the same game again, and joins no other."""

from tests.chat.world import private, text


async def test_rematch_does_not_join_a_different_game(world):
    await world.game()
    await world.run(world.mod, "endgame")
    end = world.live
    await world.run(world.guest, "newgame", bump=True)
    assert "already a game" in private(await world.click(world.host, "Rematch", end))


async def test_rematch_does_not_join_a_lobby_that_only_looks_like_one(world):
    await world.host_wins()
    finished = world.live
    await world.lobby(world.third)
    assert "already a game" in private(await world.click(world.guest, "Rematch", finished))
    assert not (await world.match()).is_seated(world.guest.id)


async def test_rematch_joins_its_own_lobby_after_a_restart(world):
    await world.host_wins()
    finished = world.live
    await world.click(world.host, "Rematch", finished)
    await world.restart()
    assert "joined the rematch" in private(await world.click(world.guest, "Rematch", finished))


async def test_a_rematch_keeps_its_computers(world):
    await world.lobby()
    await world.run(world.host, "addbot")
    await world.run(world.host, "start")
    await world.run(world.mod, "endgame")
    await world.click(world.guest, "Rematch")
    assert "Players (2/6)** 🔺\u00a0GUEST 👑 🟦\u00a0Fox Bot" in text(world.live)
