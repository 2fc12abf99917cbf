"""When Discord changes under a game."""

import pytest
from simcord.backend import serializers

from tests.chat.world import labels, private, text

DAY = 86400


def outage(world, over=False):
    backend = world.env.backend
    if over:
        payload = serializers.guild_create_payload(backend, backend.get_guild(world.guild.id))
        backend.emit("GUILD_CREATE", {**payload, "unavailable": False})
    else:
        backend.emit("GUILD_DELETE", {"id": str(world.guild.id), "unavailable": True})


async def test_a_deleted_live_message_is_replaced(world):
    await world.game()
    await world.mod.delete(world.live)
    await world.wait(61)
    assert "Time ran out" in text(world.live) and labels(world.live) == ["Roll"]


@pytest.mark.parametrize("code", [30046, 50083])
async def test_a_message_that_cannot_be_edited_is_replaced(world, code):
    await world.game()
    old = world.live.id
    world.env.inject_error("PATCH", "/channels/*/messages/*", status=400, code=code)
    await world.wait(61)
    assert world.live.id > old and len(world.posts()) == 2


async def test_a_message_over_an_hour_old_is_not_edited(world):
    await world.private(world.admin, "settings", timer=7200)
    await world.game()
    before = len(world.requests())
    await world.wait(7201)
    assert "Time ran out" in text(world.live)
    assert ("PATCH", "channels") not in world.requests(before)


async def test_without_permissions_a_game_says_so_and_plays_untimed(world):
    world.deny(world.bot_id, attach_files=True)
    result = await world.host.slash(world.channel, "newgame")
    assert "no timer: Attach Files." in result.response.content
    assert "No turn timer" in text(result.response)
    await world.click(world.guest, "Join")
    await world.click(world.host, "Start")
    before = len(world.requests())
    await world.wait(600)
    assert world.requests(before) == []
    await world.run(world.host, "roll")


async def test_permission_lost_in_mid_game_stops_the_timer_until_it_is_back(world):
    await world.game()
    world.deny(world.bot_id, send_messages=True)
    before = len(world.requests())
    await world.wait(30 * 60)
    assert world.requests(before) == [("POST", "channels")]
    await world.roll(world.host, 2)
    assert "auto-roll" not in text(world.live) and (await world.match()).game.rolls == 1
    world.deny(world.bot_id)
    await world.run(world.guest, "roll")
    await world.wait(61)
    assert (await world.match()).game.rolls == 3


async def test_deleting_a_channel_ends_its_game_and_those_in_its_threads(world):
    places = [world.channel, world.thread(), world.thread()]
    for place in places:
        await world.game(where=place)
    before = len(world.requests())
    world.env.backend.delete_channel(places[2].id)
    await world.wait(1)
    assert [(await world.match(place)).live for place in places] == [True, True, False]
    world.env.backend.delete_channel(world.channel.id)
    await world.wait(DAY)
    assert await world.store.games.live(world.guild.id) == [] and world.requests(before) == []


@pytest.mark.parametrize("paused", [False, True])
async def test_a_channel_deleted_unnoticed_ends_its_game(world, paused):
    place = world.guild.create_text_channel("doomed")
    await world.game(where=place)
    if paused:
        await world.run(world.mod, "pause", place)
    backend = world.env.backend
    listeners, backend.subscribers[:] = backend.subscribers[:], []
    backend.delete_channel(place.id)
    backend.subscribers[:] = listeners
    await world.restart()
    await (world.private(world.mod, "snakesmod games") if paused else world.wait(16))
    assert not (await world.match(place)).live


async def test_commands_work_when_an_archived_thread_reopens(world):
    thread = world.thread()
    await world.game(where=thread, timer=0)
    for archived in (True, False):
        world.env.backend.get_channel(thread.id).thread_metadata.archived = archived
        world.env.backend.announce_channel_update(thread.id)
        await world.wait(5)
    assert "rolled" in await world.run(world.host, "roll", thread)


async def test_a_locked_thread_stops_the_timer(world):
    await world.game()
    world.env.inject_error("POST", "/channels/*/messages", status=400, code=160005, times=None)
    await world.wait(600)
    assert (await world.match()).game.rolls == 0


async def test_an_outage_is_no_removal_and_costs_no_turn(world):
    await world.game()
    outage(world)
    await world.wait(40 * DAY)
    outage(world, over=True)
    await world.wait(59)
    assert (await world.match()).game.rolls == 0
    await world.wait(2)
    assert (await world.match()).game.rolls == 1


async def test_a_move_whose_answer_is_too_late_is_shown_in_the_channel(world):
    await world.game()
    world.env.inject_error("POST", "/interactions/*", status=404, code=10062)
    await world.roll(world.host, 2)
    assert "rolled 2" in text(world.live) and (await world.match()).game.rolls == 1


@pytest.mark.parametrize("can_post", [True, False])
async def test_a_stale_click_redraws_a_board_that_a_crash_left_behind(world, can_post):
    await world.game()
    with world.discord_down():
        await world.roll(world.host, 2)
    assert "rolled" not in text(world.live)
    await world.restart()
    world.deny(world.bot_id, send_messages=not can_post)
    result = await world.click(world.host, "Roll")
    assert "button is old" in (private(result) if can_post else result.followups[0].content)
    assert "rolled 2" in text(world.live) and (await world.match()).game.rolls == 1


async def test_an_ending_that_was_never_shown_is_shown_at_the_next_command(world):
    await world.game()
    with world.discord_down():
        await world.guest.slash(world.channel, "leave")
    await world.restart()
    assert "no game" in await world.private(world.host, "status")
    assert "wins by forfeit" in text(world.live)


async def test_the_lobby_keeps_its_hash_when_the_start_was_never_shown(world):
    await world.lobby(world.guest, world.third)
    with world.discord_down():
        await world.click(world.host, "Start")
    await world.click(world.third, "Leave")
    lobby, board = world.posts()
    assert "Seed hash" in text(lobby) and labels(board) == ["Roll"]


@pytest.mark.parametrize("status", [400, 503])
async def test_a_board_that_cannot_be_edited_does_not_cost_the_next_player_their_ping(
    world, status
):
    await world.game()
    world.env.inject_error("PATCH", "/channels/*/messages/*", status=status, times=None)
    await world.wait(76)
    assert [[user.id for user in ping.mentions] for ping in world.pings] == [[world.guest.id]]


async def test_a_timers_lost_edit_is_made_good_before_the_next_ping(world):
    await world.game()
    world.env.inject_error("PATCH", "/channels/*/messages/*", status=503)
    await world.wait(76)
    assert f"{world.guest.name} to roll" in text(world.live)
