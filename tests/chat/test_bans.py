"""A ban unseats, says who gave it and why, and can run out."""

import simcord

from tests.chat.world import text

DAY = 86400


async def test_a_ban_in_a_lobby_says_who_and_why_and_unban_lets_them_back(world):
    await world.lobby()
    await world.private(world.mod, "snakesmod ban", member=world.guest, reason="spam")
    assert "MOD banned GUEST from playing.\nReason: spam" in text(world.live)
    await world.private(world.mod, "snakesmod unban", member=world.guest)
    await world.click(world.guest, "Join")
    shown = await world.run(world.host, "unseat", player=world.guest, reason="away")
    assert "HOST unseated GUEST.\nReason: away" in shown


async def test_a_ban_unseats_from_a_channel_where_the_moderator_has_no_standing(world):
    await world.game(world.guest, world.third)
    world.deny(world.mod.id, manage_messages=True)
    synced = next(c for c in world.env.backend.commands[None].values() if c["name"] == "snakesmod")
    world.guild.set_command_permissions(int(synced["id"]), {world.mod: True})
    await world.private(world.mod, "snakesmod ban", member=world.guest)
    assert not (await world.match()).is_seated(world.guest.id)


async def test_a_ban_for_some_days_is_listed_and_runs_out(world):
    await world.host_wins()
    assert "ban ends <t:" in await world.private(
        world.mod, "snakesmod ban", member=world.guest, days=2
    )
    assert "already banned" in await world.private(world.mod, "snakesmod ban", member=world.guest)
    itself = simcord.UserHandle(world.env, world.env.backend.bot_user)
    assert "Bots do not play" in await world.private(world.mod, "snakesmod ban", member=itself)
    await world.click(world.host, "Rematch")
    assert world.live.mentions == []
    await world.wait(2 * DAY - 1)
    assert f"GUEST `{world.guest.id}` · The ban ends" in await world.private(
        world.mod, "snakesmod bans"
    )
    assert "stopped you" in await world.private(world.guest, "newgame")
    await world.wait(2)
    await world.run(world.guest, "newgame")
    assert "Nobody is banned" in await world.private(world.mod, "snakesmod bans")
