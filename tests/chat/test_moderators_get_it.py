"""Moderators' acts that must do what they report."""

import discord
import pytest
import simcord

from engine.events import PauseCause
from storage import schema
from tests.chat.world import PAST_COOLDOWN, private, text
from tests.storage.matches import new_match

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


async def test_the_board_says_at_once_when_a_game_stops_counting(world):
    await world.game(world.guest, world.mod)
    assert "no longer counts" in await world.run(world.mod, "unseat", player=world.guest)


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


@pytest.mark.parametrize("stored", ["now", "by the first release"])
async def test_games_in_an_archived_public_thread_are_still_listed(world, stored):
    public, secret = world.thread(), world.thread(type=12)
    world.env.backend.add_thread_member(secret.id, world.guest.id)
    for thread in (public, secret):
        await world.game(where=thread)
        await world.run(world.guest, "leave", thread)
        await world.wait(PAST_COOLDOWN)
        await world.game(where=thread, timer=0)
        world.env.bot.get_guild(world.guild.id)._remove_thread(discord.Object(thread.id))
    if stored != "now":
        await world.store.database.change(schema.games.update().values(private=None))
    for member, command in [(world.mod, "snakesmod games"), (world.third, "history")]:
        listing = await world.private(member, command)
        assert f"<#{public.id}>" in listing and f"<#{secret.id}>" not in listing
    assert "Game 1" in await world.private(world.third, "verify", game=1)


async def test_the_list_of_games_has_pages(world):
    for user in range(12):
        place = world.guild.create_text_channel(f"c{user}")
        await world.store.games.open(
            new_match(user, guild_id=world.guild.id, channel_id=place.id), (), 3
        )
    first = await world.mod.slash(world.channel, "snakesmod games")
    assert private(first).count("playing") == 10
    second = text((await world.mod.click(first.response, label="Next")).response)
    assert second.count("playing") == 2 and "Page 2 of 2" in second
