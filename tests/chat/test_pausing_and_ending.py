"""Who paused, left or ended a game, and the reason that they gave."""

import pytest

from engine.events import PauseCause
from storage import schema


@pytest.mark.parametrize("wait", [0, 601], ids=["host's pause", "asleep"])
async def test_a_moderator_takes_over_a_pause_and_its_note_lasts_as_long(world, wait):
    await world.game()
    await world.run(world.host, "pause", reason="tea")
    await world.wait(wait)
    await world.run(world.mod, "pause", reason="cheating")
    assert (await world.match()).game.pause_cause is PauseCause.MODERATOR
    assert "only a moderator" in await world.private(world.host, "resume")
    await world.restart()
    shown = await world.run(world.guest, "status")
    assert "MOD paused the game.\nReason: cheating" in shown and "tea" not in shown
    await world.run(world.mod, "resume")
    assert "cheating" not in repr(await world.store.database.rows(schema.games.select()))


async def test_forgetme_erases_a_pauses_note_and_says_where_a_seat_is(world):
    await world.game()
    await world.run(world.mod, "pause", reason="cheating")
    await world.confirm(world.mod, "forgetme")
    assert "MOD" not in await world.run(world.guest, "status") and not (await world.match()).pause
    place = f"https://discord.com/channels/{world.guild.id}/{world.channel.id}"
    assert place in await world.private(world.guest, "forgetme", world.thread())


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
