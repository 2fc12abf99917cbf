"""Points, mending the leaderboard, and the week that posts itself, as a manager meets them."""

import re

import discord
import pytest
from simcord.backend.models import Overwrite

from storage.model.calendar import DAY, week_of
from storage.schema import servers
from tests.chat.test_set_up import made_roles, set_up
from tests.chat.world import labels, private, text
from tests.storage.matches import store_win


async def beats(world, winner, loser):
    now = world.env.now().timestamp()
    await store_win(world.store, winner.id, loser.id, now=now, guild_id=world.guild.id)


async def until_monday(world):
    now = world.env.now().timestamp()
    await world.wait((week_of(int(now // DAY)) + 7) * DAY + 210 - now)


def titled(world, channel, words):
    """A month can end during any test, so posts are told apart by their titles."""
    return [post for post in world.posts(channel) if words in post.embeds[0].title]


def menus(message):
    parts = [part for row in message.components for part in row.children]
    return [part.custom_id for part in parts if isinstance(part, discord.SelectMenu)]


async def test_the_winning_card_says_what_was_earned_and_a_void_frees_the_cap(world):
    log = world.guild.create_text_channel("log")
    await world.private(world.admin, "settings", log_channel=log)
    await world.host_wins()
    assert "HOST earns 1 point." in text(world.live) and "already given" not in text(world.live)
    for _ in range(2):
        await beats(world, world.host, world.guest)
    await world.host_wins()
    assert "on HOST's record.\n1 opponent has already given them this week's limit" in text(
        world.live
    )
    assert "HOST **3 points** · 4 wins" in await world.run(world.host, "leaderboard", by="points")

    asked = (await world.mod.slash(world.channel, "snakesmod void", game=1)).response
    edit_role(world, world.guild.roles["mod"])
    assert "Only a moderator" in private(await world.mod.click(asked, label="Confirm"))
    edit_role(world, world.guild.roles["mod"], manage_messages=True)
    assert "is voided" in await world.confirm(world.mod, "snakesmod void", game=1, reason="alt")
    assert "already" in await world.private(world.mod, "snakesmod void", game=1)
    assert "voided game 1.\nReason: alt" in text(world.posts(log)[-1])
    assert "HOST **3 points** · 3 wins" in await world.run(world.guest, "leaderboard", by="points")
    history = await world.private(world.mod, "history", player=world.guest)
    assert "**Game 1 · classic** · 🚫 **voided** · 🏆 HOST · GUEST · <#" in history
    assert "finished no game" in await world.private(world.mod, "history", player=world.third)


async def test_no_game_is_out_of_a_managers_reach_and_none_voids_their_own(world):
    for _ in range(11):
        await beats(world, world.host, world.guest)  # In channels that nobody can see.
    assert "hidden from you: 11, 10," in await world.private(world.mod, "history")
    assert "that you can see" in await world.private(world.mod, "snakesmod void", game=1)
    assert "is voided" in await world.confirm(world.admin, "snakesmod void", game=1)
    owner = world.member("owner", administrator=True)
    page = (await owner.slash(world.channel, "history", player=world.host)).response
    assert "🏅" not in text(page)
    page = (await owner.click(page, label="Next")).response
    assert "🏅 1 point" in text(page)
    assert "Game 1 " in text((await owner.click(page, label="Next")).response)
    await world.game(world.mod)
    await world.run(world.mod, "leave")
    assert "You played in it" in await world.private(world.mod, "snakesmod void", game=12)


async def test_a_voided_race_counts_for_nothing(world):
    await world.run_race(world.guest, world.third)
    assert "1 race" in await world.run(world.third, "stats")
    await world.confirm(world.mod, "snakesmod void", game=1)
    assert "Nobody has won a race" in await world.run(world.host, "leaderboard", by="races")
    assert "no ranked game" in await world.private(world.guest, "stats")
    assert re.search("voided.*2 ran", await world.private(world.mod, "history", player=world.third))


async def test_leaving_early_is_a_loss_and_history_marks_the_forfeit(world):
    await world.game()
    await world.roll(world.host, 2)
    assert "Leaving counts as a loss for HOST" in await world.run(world.host, "leave")
    assert "0 wins · 1 game" in await world.run(world.host, "stats")
    assert "Nobody has won" in await world.run(world.host, "leaderboard", by="wins")
    assert "🏆 GUEST (by forfeit) · HOST" in await world.private(world.host, "history")


async def test_the_menus_switch_ranking_and_period_and_a_ban_hides_a_member(world):
    await world.host_wins()
    await until_monday(world)
    await world.run(world.guest, "leaderboard", by="wins", period="week")

    async def choose(menu, value, member=world.guest):
        chosen = await member.select(world.live, [value], custom_id=menus(world.live)[menu])
        return text(chosen.response)

    assert "Most wins · Last week\n**#1** 🥇 HOST" in await choose(1, "last week")
    assert "Most points · Last week\n**#1** 🥇 HOST **1 point**" in await choose(0, "points")
    assert "Best win rate · Last week\nNobody made" in await choose(0, "rate", world.third)
    await world.private(world.mod, "snakesmod ban", member=world.host, days=1)
    assert "everyone with a score in this period is banned" in await choose(1, "all")
    await world.wait(DAY + 1)
    assert "HOST" in await world.run(world.guest, "leaderboard", by="points")


async def test_the_week_posts_itself_once_and_late_and_a_season_its_podium(world):
    news = world.guild.create_text_channel("news")
    await world.private(world.admin, "settings", news_channel=news)
    await world.host_wins()
    await until_monday(world)
    (week,) = titled(world, news, "The week")
    assert week.content == f"👑 **<@{world.host.id}> is the champion of the week!**"
    assert week.embeds[0].description == "🥇 🟣 HOST **1 point** · 1 win"
    await until_monday(world)
    await beats(world, world.guest, world.host)
    await world.restart(downtime=9 * DAY)
    await world.wait(5)
    await world.restart()
    await world.wait(5)
    _, late = titled(world, news, "The week")
    assert f"<@{world.guest.id}> is the champion" in late.content
    await world.confirm(world.admin, "snakesmod season")
    await world.wait(5)
    (season,) = titled(world, news, "Season")
    assert re.fullmatch(r"👑 .*\n🏆 Season 1 is over\n🥇.*\n🥈.*\nA tie goes.*", text(season))
    assert [row.salt for row in await world.store.database.rows(servers.select())] == [None]


@pytest.fixture
async def prize(world):
    """A role below those of the manager and the bot, who both have Manage Roles."""
    world.manager = world.member("manager", manage_guild=True, manage_roles=True)
    role = world.guild.create_role("Champion")
    world.show_staff_to_bot()
    world.log = world.guild.create_text_channel("log")
    await world.private(world.admin, "settings", log_channel=world.log)
    return role


def holders(world, role):
    members = world.env.backend.get_guild(world.guild.id).members
    return {user_id for user_id, member in members.items() if role.id in member.role_ids}


def edit_role(world, role, **permissions):
    granted = discord.Permissions(**permissions).value
    world.env.backend.edit_role(world.guild.id, role.id, {"permissions": granted})


def leave_once_crowned(world):
    world.env.inject_error("PUT", f"*/members/{world.host.id}/*", status=404, code=10007)


def bots_role(world):
    return world.env.bot.get_guild(world.guild.id).me.top_role


async def test_a_role_is_refused_with_its_cause(world, prize):
    async def refusal(role, member=world.manager):
        await world.env.settle()
        return await world.private(member, "settings", champion_role=role)

    assert "with Manage Roles and a higher role" in await refusal(prize, world.admin)
    assert "Nobody can be given" in await refusal(world.guild.default_role)
    assert "has: Manage Messages" in await refusal(world.guild.roles["mod"])
    local = world.guild.create_role("Local")
    allowed = discord.Permissions(manage_threads=True).value
    world.env.backend.set_overwrite(world.log.id, Overwrite(local.id, 0, allowed, 0))
    assert "has: Manage Threads" in await refusal(local)
    await world.private(world.admin, "settings", moderator_role=prize)
    assert "cannot also be the moderator role" in await refusal(prize)
    high = world.guild.create_role("High")
    await world.env.settle()
    top = bots_role(world).position
    for position, words in ((top - 1, "a higher role"), (top + 1, "only roles below my own")):
        world.env.backend.get_role(world.guild.id, high.id).position = position
        edit_role(world, high)
        assert words in await refusal(high)
    edit_role(world, bots_role(world), view_channel=True, send_messages=True)
    assert "I need the Manage Roles permission" in await refusal(prize)
    assert "Champion's role:** None" in await world.private(world.admin, "settings")


@pytest.mark.parametrize(
    ("change", "reported"),
    [
        (lambda w, role: edit_role(w, role, ban_members=True), "has: Ban Members"),
        (lambda w, _: edit_role(w, w.guild.roles["manager"]), "Whoever sets `champion_role`"),
        (lambda w, role: w.env.backend.delete_role(w.guild.id, role.id), "no longer exists"),
        (lambda w, _: leave_once_crowned(w), "left the server"),
    ],
)
async def test_each_grant_is_checked_again_and_a_failure_is_logged_once(
    world, prize, change, reported
):
    await world.private(world.manager, "settings", champion_role=prize)
    await world.host_wins()
    change(world, prize)
    before = len(world.posts(world.log))
    await until_monday(world)
    requests = len(world.requests())
    await world.wait(DAY - 3600)  # A month may end at the next midnight.
    (failure,) = world.posts(world.log)[before:]
    assert reported in text(failure) and not holders(world, prize) and not world.requests(requests)


async def test_the_champions_role_passes_on(world, prize):
    assert f"<@&{prize.id}>" in await world.private(world.manager, "settings", champion_role=prize)
    await world.host_wins()
    await until_monday(world)
    assert holders(world, prize) == {world.host.id}
    for winner in (world.guest, world.third):
        await beats(world, winner, world.host)
        await world.wait(1)
    await world.restart()
    await until_monday(world)
    assert holders(world, prize) == {world.guest.id}  # Level with THIRD, but there first.
    await world.private(world.manager, "settings", clear="champion_role")
    assert "cannot also be" in await world.private(world.admin, "settings", moderator_role=prize)
    await until_monday(world)
    assert not holders(world, prize)
    # The month's post is owed until the month ends.
    assert {item.kind for item, _ in await world.store.owed.owed(world.guild.id)} <= {"month"}


async def host_then_guest_win_a_week(world, prize):
    await world.private(world.manager, "settings", champion_role=prize)
    await world.host_wins()
    await until_monday(world)
    await beats(world, world.guest, world.host)


@pytest.mark.parametrize("method", ["GET", "PUT", "DELETE"])
async def test_the_role_passes_on_after_a_request_fails(world, prize, method):
    await host_then_guest_win_a_week(world, prize)
    before = len(world.posts(world.log))
    world.env.inject_error(method, "/guilds/*/members/*", status=503, times=2)
    await until_monday(world)
    await world.wait(60)
    assert holders(world, prize) == {world.guest.id} and len(world.posts(world.log)) == before


async def test_a_week_that_is_tried_late_does_not_undo_the_next(world, prize):
    await world.private(world.manager, "settings", champion_role=prize)
    await world.host_wins()
    world.env.inject_error("PUT", f"*/members/{world.host.id}/*", status=503, times=None)
    await until_monday(world)
    await beats(world, world.guest, world.host)
    await world.restart(downtime=7 * DAY)
    await world.wait(1)
    world.env.backend.faults.clear()
    await world.wait(601)
    assert holders(world, prize) == {world.guest.id}


async def test_a_role_that_cannot_be_taken_is_reported_and_tried_again_next_week(world, prize):
    await world.private(world.manager, "settings", champion_role=prize)
    await world.host_wins()
    await until_monday(world)
    world.env.inject_error("DELETE", "/guilds/*", status=403, code=50013)
    world.env.inject_error("POST", "/channels/*", status=503)
    await until_monday(world)
    assert "could not take the champion's role" in text(world.posts(world.log)[-1])
    assert holders(world, prize) == {world.host.id}
    await until_monday(world)
    assert not holders(world, prize)


async def test_a_role_is_refused_while_a_channel_hides_what_it_may_do(world, prize):
    staff, view = world.guild.create_text_channel("staff"), discord.Permissions(view_channel=True)

    async def choose_with(overwrite):
        world.env.backend.set_overwrite(staff.id, overwrite)
        await world.env.settle()
        return await world.private(world.manager, "settings", champion_role=prize)

    # This one overwrite is all that Discord tells of a channel that it hides.
    refusal = await choose_with(Overwrite(world.guild.id, 0, 0, view.value))
    assert f"Give me View Channel in: <#{staff.id}>" in refusal
    mods = Overwrite(world.guild.roles["mod"].id, 0, view.value, 0)
    assert f"<@&{prize.id}>" in await choose_with(mods)


@pytest.fixture
async def made(world):
    """The role that Set up made, on a server with a hidden channel and no log channel."""
    world.manager = world.member("manager", manage_guild=True, manage_roles=True)
    world.other = world.member("other", manage_guild=True, manage_roles=True)
    world.news = world.guild.create_text_channel("news")
    assert "All set up" in await send_form(world, world.manager)
    await world.host_wins()
    return made_roles(world)[0]


async def send_form(world, manager):
    answers = {"channel": [world.news], "time_zone": "UTC", "day": ["off"], "role": True}
    return text(await set_up(world, manager, **answers))


async def weeks_post(world):
    await until_monday(world)
    posts = [post for post in world.posts(world.news) if "champion of the week" in post.content]
    return posts[-1].content


async def test_the_role_that_set_up_made_is_given_though_a_channel_is_hidden(world, made):
    assert "could not give" not in await weeks_post(world)
    assert holders(world, made) == {world.host.id}
    assert "⚠️" not in await world.private(world.admin, "settings")


async def chooser_leaves(world, _role):
    world.env.backend.remove_member(world.guild.id, world.manager.id)


async def chooser_is_forgotten(world, _role):
    asked = (await world.manager.slash(world.channel, "forgetme")).response
    await world.manager.click(asked, label=labels(asked)[0])


async def role_is_deleted(world, role):
    world.env.backend.delete_role(world.guild.id, role.id)


@pytest.mark.parametrize(
    ("mishap", "cause"),
    [
        (chooser_leaves, "has left the server"),
        (chooser_is_forgotten, "`/forgetme`"),
        (role_is_deleted, "no longer exists"),
    ],
)
async def test_what_stops_the_role_is_told_and_the_form_mends_it(world, made, mishap, cause):
    await mishap(world, made)
    assert "I could not give the champion's role" in await weeks_post(world)
    card = await world.private(world.admin, "settings")
    assert cause in card and (f"<@&{made.id}>" in card) is (mishap is not role_is_deleted)
    assert "**Champion's role** was not saved" in await send_form(world, world.admin)
    assert "All set up" in await send_form(world, world.other)
    assert "⚠️" not in await world.private(world.admin, "settings")
    await world.host_wins()
    assert "could not give" not in await weeks_post(world)
    assert holders(world, *made_roles(world)) == {world.host.id}


async def test_a_role_that_works_keeps_its_chooser(world, made):
    for manager in (world.admin, world.other):
        assert "All set up" in await send_form(world, manager)
    assert await world.store.champions.chooser(world.guild.id) == world.manager.id


async def test_a_role_that_discord_refuses_is_told_of_without_a_log_channel(world, made):
    world.env.inject_error("PUT", "/guilds/*", status=403, code=60003)
    await until_monday(world)
    assert sum("could not give" in post.content for post in world.posts(world.news)) == 1
    assert f"<@{world.host.id}> should have" in await world.private(world.admin, "settings")
    world.env.inject_error("GET", "/guilds/*/members/*", status=503)
    assert "could not check" in await world.private(world.admin, "settings")
