"""The channel in which moderators' acts are logged."""


async def test_a_log_channel_that_cannot_be_written_is_named_when_set_and_afterwards(world):
    log = world.guild.create_text_channel("log")
    world.deny(world.bot_id, log, send_messages=True)
    refusal = await world.private(world.admin, "settings", log_channel=log)
    assert "Nothing was changed" in refusal and "Send Messages" in refusal
    world.deny(world.bot_id, log)
    assert "⚠️" not in await world.private(world.admin, "settings", log_channel=log)
    world.deny(world.bot_id, log, send_messages=True)
    assert "being lost" in await world.private(world.admin, "settings")


async def test_changes_of_settings_and_boards_are_logged(world):
    log = world.guild.create_text_channel("log")
    await world.private(world.admin, "settings", log_channel=log)
    await world.private(world.mod, "boards add", name="ours", file=("b.txt", b"4 -> 14"))
    await world.confirm(world.mod, "boards remove", name="ours")
    await world.private(world.admin, "settings")
    await world.private(world.admin, "settings", clear="log_channel", longest_timer=120)
    assert [message.content.split(" ", 1)[1] for message in world.posts(log)[1:]] == [
        "added the board ours.",
        "removed the board ours.",
        "changed the settings.\n• Log channel: None\n• Longest timer for members: 2 minutes a turn",
    ]
