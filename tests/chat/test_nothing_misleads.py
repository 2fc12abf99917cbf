"""What the bot says of channels, endings and voided results is what really happened."""

from tests.chat.world import private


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


async def test_a_players_reason_for_ending_has_its_author(world):
    await world.game()
    await world.run(world.mod, "pause", reason="tea")
    shown = await world.run(world.guest, "endgame", reason="cheats")
    assert (
        "GUEST asked to end the game.\nReason: cheats\nMOD paused the game.\nReason: tea" in shown
    )
    assert "HOST ended the game.\nReason: ok" in await world.run(world.host, "endgame", reason="ok")


async def test_the_last_human_to_leave_has_left_and_not_ended_the_game(world):
    await world.run(world.host, "newgame")
    await world.run(world.host, "addbot")
    await world.run(world.host, "start")
    shown = await world.run(world.host, "leave")
    assert "HOST left the game" in shown and "ended the game" not in shown


async def test_a_leaver_has_not_ended_the_game_that_the_others_voted_to_end(world):
    await world.game(world.guest, world.third)
    await world.run(world.host, "endgame")
    await world.run(world.guest, "endgame")
    shown = await world.run(world.third, "leave")
    assert not (await world.match()).live
    assert "THIRD left the game" in shown and "THIRD ended" not in shown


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


async def test_a_voided_game_is_not_shown_as_a_win(world):
    await world.host_wins()
    await world.confirm(world.admin, "snakesmod void", game=1)
    replayed = await world.run(world.guest, "replay")
    assert "voided" in replayed and "🏆" not in replayed
    assert "voided" in await world.private(world.guest, "verify")


async def test_the_number_of_a_game_in_play_is_not_called_unknown(world):
    await world.game()
    for command in ("replay", "verify", "snakesmod void"):
        assert "not over yet" in await world.private(world.mod, command, game=1)
    world.deny(world.third.id, view_channel=True)
    other = world.guild.create_text_channel("other")
    assert "No finished game" in await world.private(world.third, "verify", other, game=1)
