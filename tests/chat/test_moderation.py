import discord
import pytest
import simcord

from engine import Phase
from storage import schema
from tests.chat.world import PAST_COOLDOWN, private, text
from tests.storage.matches import new_match


async def test_the_host_unseats_in_the_lobby_and_that_player_stays_out(world):
    await world.lobby(world.guest, world.third)
    assert "Only the host" in await world.private(world.guest, "unseat", player=world.third)
    assert "has no seat" in await world.private(world.host, "unseat", player=world.mod)
    await world.run(world.host, "unseat", player=world.third)
    assert "cannot rejoin" in private(await world.click(world.third, "Join"))
    await world.run(world.host, "start")
    await world.wait(PAST_COOLDOWN)
    assert "Only a moderator" in await world.private(world.host, "unseat", player=world.guest)
    assert "wins by forfeit" in await world.run(world.mod, "unseat", player=world.guest)


async def test_unseating_the_bot_takes_out_a_computer(world):
    await world.lobby()
    await world.run(world.host, "addbot")
    itself = simcord.UserHandle(world.env, world.env.backend.bot_user)
    lines = (await world.run(world.host, "unseat", player=itself)).splitlines()
    assert "Players (2/6)" in lines[1] and "Computer" not in lines[1]
    assert "HOST unseated Fox Bot." in lines


async def test_standing_is_checked_when_acting(world):
    await world.game()
    await world.run(world.mod, "pause")
    world.deny(world.mod.id, manage_messages=True)
    assert "only a moderator" in await world.private(world.mod, "resume")
    await world.run(world.member("manager", manage_guild=True), "resume")


async def test_the_moderator_role(world):
    role = world.guild.create_role("Referees")
    referee = world.guild.add_member(world.env.create_user("referee"), roles=[role])
    await world.game()
    assert role.mention in await world.private(world.admin, "settings", moderator_role=role)
    await world.run(referee, "pause")
    await world.private(world.admin, "settings", clear="moderator_role")
    assert "only a moderator" in await world.private(referee, "resume")


async def test_acting_on_another_channel_needs_standing_there(world):
    office = world.guild.create_text_channel("office")
    await world.game()
    done = await world.private(world.mod, "pause", office, channel=world.channel, reason="dinner")
    assert world.channel.mention in done and "Reason: dinner" in text(world.live)
    world.deny(world.mod.id, manage_messages=True)
    assert "Only a moderator" in await world.private(
        world.mod, "endgame", office, channel=world.channel
    )
    assert (await world.match()).game.phase is Phase.PAUSED and world.posts(office) == []


async def test_a_reason_stays_text(world):
    await world.game()
    reason = f"@everyone **b** [x](https://a.example) {world.third.mention}\n# big"
    shown = await world.run(world.mod, "pause", reason=reason)
    assert "@\u200beveryone \\*\\*b\\*\\* \\[x\\](https\\://a.example) \\<@\u200b" in shown
    assert "\n# big" not in shown and world.live.mentions == []


async def test_the_log_channel_records_who_did_what_and_why(world):
    log = world.guild.create_text_channel("log")
    await world.private(world.admin, "settings", log_channel=log)
    await world.game(world.guest, world.third)
    await world.run(world.host, "pause")
    await world.run(world.mod, "resume", reason="back")
    await world.run(world.mod, "unseat", player=world.third, reason="spam")
    await world.run(world.mod, "endgame")
    await world.confirm(world.admin, "snakesmod reset", member=world.host, reason="asked")
    await world.confirm(world.admin, "snakesmod season")
    game, mod = f"game 1 in {world.channel.mention}.", world.mod.mention
    assert [message.content for message in world.posts(log)] == [
        f"{world.admin.mention} changed the settings.\n• Log channel: {log.mention}",
        f"{world.host.mention} paused {game}",
        f"{mod} resumed {game}\nReason: back",
        f"{mod} unseated {world.third.mention} from {game}\nReason: spam",
        f"{mod} ended {game}",
        f"{world.admin.mention} removed {world.host.mention}'s results.\nReason: asked",
        f"{world.admin.mention} started season 2.",
    ]
    sent = [r.json for r in world.env.http_requests if r.path == f"/channels/{log.id}/messages"]
    assert all(body["allowed_mentions"]["parse"] == [] for body in sent)


async def test_the_list_of_games_links_only_to_what_the_moderator_can_see(world):
    hidden, secret = world.guild.create_text_channel("hidden"), world.thread(type=12)
    world.deny(world.mod.id, hidden, view_channel=True)
    world.env.backend.add_thread_member(secret.id, world.guest.id)
    for place in (world.channel, hidden, secret):
        await world.game(where=place)
    listing = await world.private(
        world.mod, "snakesmod games", world.guild.create_text_channel("o")
    )
    assert f"({world.live.jump_url})" in listing and listing.count("playing") == 1


@pytest.mark.parametrize(
    ("command", "who", "why"),
    [
        ("snakesmod games", "third", "Only a moderator"),
        ("snakesmod ban", "third", "Only a moderator"),
        ("snakesmod unban", "third", "Only a moderator"),
        ("snakesmod bans", "third", "Only a moderator"),
        ("snakesmod reset", "mod", "Manage Server"),
        ("snakesmod season", "mod", "Manage Server"),
        ("settings", "mod", "Manage Server"),
    ],
)
async def test_hidden_commands_are_checked_all_the_same(world, command, who, why):
    name = command.split()[0]
    assert not [c for c in world.third.available_commands(world.channel) if c.startswith(name)]
    synced = next(c for c in world.env.backend.commands[None].values() if c["name"] == name)
    world.guild.set_command_permissions(int(synced["id"]), {world.guild.default_role: True})
    options = {"member": world.host} if command.endswith(("ban", "reset")) else {}
    assert why in await world.private(getattr(world, who), command, **options)


async def test_a_ban_unseats_and_keeps_out_until_undone(world):
    await world.game(world.guest, world.third)
    await world.private(world.mod, "snakesmod ban", member=world.guest)
    assert f"{world.guest.name} was unseated" in text(world.live)
    other = world.thread()
    assert "stopped you" in await world.private(world.guest, "newgame", other)
    await world.run(world.third, "newgame", other)
    await world.wait(PAST_COOLDOWN)
    assert "stopped you" in await world.private(world.guest, "join", other)
    await world.private(world.mod, "snakesmod unban", member=world.guest)
    await world.run(world.guest, "join", other)
    assert "not banned" in await world.private(world.mod, "snakesmod unban", member=world.guest)


async def test_allowed_channels_take_their_threads_along(world):
    other = world.guild.create_text_channel("other")
    await world.private(world.admin, "settings", allow_channel=world.channel)
    assert f"Try {world.channel.mention}" in await world.private(world.host, "newgame", other)
    await world.run(world.host, "newgame", world.thread())
    await world.private(world.admin, "settings", disallow_channel=world.channel)
    assert "not allowed" in await world.private(world.guest, "newgame", other)


async def test_default_rules_last_and_can_be_overridden(world):
    await world.private(world.admin, "settings", board="KIDS", dice="d4", bump=True, timer=900)
    await world.private(world.admin, "settings", finish="any")
    await world.restart()
    await world.run(world.host, "newgame", bump=False)
    match = await world.match()
    rules = match.game.rules
    assert (match.game.board.name, str(rules.dice), rules.finish) == ("kids", "d4", "any")
    assert (rules.bump, match.clock.timer) == (False, 900)
    assert "no board" in await world.private(world.admin, "settings", board="nope")
    assert "10 to 86400" in await world.private(world.admin, "settings", timer=3)
    assert "Board: classic" in await world.private(world.admin, "settings", clear="rules")


async def test_removing_results_needs_confirming_and_spares_the_others(world):
    await world.host_wins()
    assert "Nothing" in await world.confirm(
        world.admin, "snakesmod reset", "Cancel", member=world.host
    )
    assert world.host.name in await world.run(world.guest, "leaderboard")
    await world.confirm(world.admin, "snakesmod reset", member=world.host)
    board = await world.run(world.third, "leaderboard", period="all")
    assert world.host.name not in board and "Nobody has earned a point" in board
    assert "0 wins · 1 game" in await world.run(world.guest, "stats")


async def test_a_new_season_starts_empty_and_the_old_one_stays_readable(world):
    await world.host_wins()
    twin = await world.admin.slash(world.channel, "snakesmod season")
    await world.confirm(world.admin, "snakesmod season")
    assert "button is old" in private(await world.admin.click(twin.response, label="Confirm"))
    assert "Season 2\nNobody" in await world.run(world.host, "leaderboard", period="season")
    assert "**1 point**" in await world.run(world.guest, "leaderboard", season=1)
    assert "**1 point**" in await world.run(world.third, "leaderboard", period="all")
    assert "in season 2" in await world.private(world.mod, "leaderboard", season=3)


async def test_one_server_sees_nothing_of_another(world):
    await world.host_wins()
    await world.private(world.mod, "boards add", name="ours", file=("b.txt", b"4 -> 14"))
    guild = world.env.create_guild("Elsewhere")
    place = guild.create_text_channel("there")
    role = guild.create_role("all", permissions=discord.Permissions(administrator=True))
    stranger = guild.add_member(world.host.user, roles=[role])
    assert "Nobody" in await world.run(stranger, "leaderboard", place)
    assert "No game has finished" in await world.private(stranger, "history", place)
    assert "No finished game" in await world.private(stranger, "verify", place, game=1)
    assert "ours" not in await world.private(stranger, "boards list", place)


async def test_a_moderator_of_one_channel_cannot_ban_from_the_server(world):
    powers = {world.third: discord.PermissionOverwrite(manage_messages=True)}
    theirs = world.guild.create_text_channel("theirs", overwrites=powers)
    assert "whole server" in await world.private(
        world.third, "snakesmod ban", theirs, member=world.host
    )


async def test_the_board_says_at_once_when_a_game_stops_counting(world):
    await world.game(world.guest, world.mod)
    assert "no longer counts" in await world.run(world.mod, "unseat", player=world.guest)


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
