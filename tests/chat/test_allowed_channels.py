"""The channels in which a server allows games."""


async def test_a_channel_can_be_disallowed_while_all_are_allowed(world):
    other = world.guild.create_text_channel("other")
    await world.private(world.admin, "settings", disallow_channel=world.channel)
    for place in (world.channel, world.thread()):
        assert "not allowed" in await world.private(world.host, "newgame", place)
    await world.run(world.host, "newgame", other)
    shown = await world.private(world.admin, "settings", allow_channel=world.channel)
    assert "Channels for games:** All" in shown and "No games in" not in shown
    await world.run(world.guest, "newgame")


async def test_nobody_is_sent_to_a_deleted_channel(world):
    gone = world.guild.create_text_channel("gone")
    await world.private(world.admin, "settings", allow_channel=gone)
    world.env.backend.delete_channel(gone.id)
    refusal = await world.private(world.host, "newgame")
    assert "server manager" in refusal and "<#" not in refusal
    assert "none of the channels" in await world.private(world.admin, "settings")


async def test_disallowing_the_last_allowed_channel_opens_no_other(world):
    other = world.guild.create_text_channel("other")
    await world.private(world.admin, "settings", allow_channel=world.channel)
    shown = await world.private(world.admin, "settings", disallow_channel=world.channel)
    assert "Channels for games:** None" in shown
    await world.restart()
    for place in (world.channel, other):
        for command in ("newgame", "race", "daily"):
            assert "A server manager chooses" in await world.private(world.host, command, place)
    await world.private(world.admin, "settings", allow_channel=world.channel)
    assert f"Try {world.channel.mention}" in await world.private(world.host, "newgame", other)
    await world.private(world.admin, "settings", disallow_channel=world.channel)
    await world.private(world.admin, "settings", clear="channels")
    await world.run(world.host, "newgame", other)
