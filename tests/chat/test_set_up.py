"""The hello, the set-up form and the panel."""

import asyncio
import re
from urllib.parse import parse_qs, urlsplit

import discord
import pytest
from simcord.backend.models import Overwrite

from bot.chat import permissions
from bot.chat.cards.setup import Draft, setup_form
from bot.host.runtime.scheduler import Kind, Priority, Timer
from bot.text.language import LANGUAGES, speaking
from storage.model.settings import GameNight, ServerSettings
from tests.chat.test_game_night import schedule_soon
from tests.chat.world import labels, private, text

DAY = 86_400
ROLE = "Snakes and Ladders champion"


def add_bot(world, *names):
    """A server adds the bot. Returns it and its channels."""
    world.newcomers.add("New")
    guild = world.env.create_guild("New")
    return guild, *map(guild.create_text_channel, names)


def add_bot_unheard(world):
    subscribers = world.env.backend.subscribers
    listening, subscribers[:] = list(subscribers), []
    _guild, channel = add_bot(world, "general")
    subscribers[:] = listening
    return channel


@pytest.fixture
def manager(world):
    return world.member("manager", manage_guild=True, manage_roles=True)


async def form(world, manager):
    card = (await manager.slash(world.channel, "settings")).response
    return await manager.click(card, label="Set up")


async def set_up(world, manager, shown=None, **answers):
    usual = {"channel": [world.channel], "time_zone": "paris", "day": ["4"], "time": "8pm"}
    result = await manager.submit_modal(shown or await form(world, manager), usual | answers)
    private(result)
    return result.response


def filled(shown):
    """What each of the form's fields opens with."""
    each = {row["component"]["custom_id"]: row["component"] for row in shown.modal["components"]}
    return {
        "channel": [int(value["id"]) for value in each["channel"]["default_values"]],
        "time_zone": each["time_zone"]["value"],
        "day": [option["label"] for option in each["day"]["options"] if option["default"]],
        "time": each["time"].get("value"),
        "role": each["role"].get("default", False),
    }


async def saved(world):
    return await world.store.servers.settings(world.guild.id)


def made_roles(world):
    roles = world.env.backend.get_guild(world.guild.id).roles.values()
    return [role for role in roles if role.name == ROLE]


def let_bot(world, granted):
    role = world.env.bot.get_guild(world.guild.id).me.top_role
    world.env.backend.edit_role(world.guild.id, role.id, {"permissions": granted.value})


def asked_by(link):
    query = parse_qs(urlsplit(link).query)
    return {name for name, on in discord.Permissions(int(query["permissions"][0])) if on}


async def test_the_hello_comes_once_where_everyone_may_write_and_its_buttons_work(world):
    guild, hidden, rules, general = add_bot(world, "hidden", "rules", "general")
    world.deny(world.bot_id, hidden, view_channel=True)
    mute = discord.Permissions(send_messages=True).value
    world.env.backend.set_overwrite(rules.id, Overwrite(guild.id, 0, allow=0, deny=mute))
    world.env.backend.set_overwrite(rules.id, Overwrite(world.bot_id, 1, allow=mute, deny=0))
    await world.wait(1)
    await world.restart()
    await world.wait(60)
    (hello,) = world.posts(general)
    assert world.posts(hidden) == world.posts(rules) == world.posts() == []
    assert labels(hello) == ["Play today's race", "New game", "Set up"]
    member = guild.add_member(world.env.create_user("member"))
    assert "Manage Server" in private(await member.click(hello, label="Set up"))
    assert "**Turn 1" in private(await member.click(hello, label="Play today's race"))
    assert "Start" in labels((await member.click(hello, label="New game")).response)


async def test_the_hello_prefers_the_system_channel_and_waits_out_an_outage(world):
    with world.discord_down():
        guild, first, system = add_bot(world, "first", "system")
        world.env.backend.edit_guild(guild.id, {"system_channel_id": system.id})
        await world.wait(1)
    await world.restart()
    await world.wait(120)
    assert (len(world.posts(first)), len(world.posts(system))) == (0, 1)


async def test_the_hello_and_a_nights_notice_do_not_queue_behind_the_news(world):
    slow = Kind("news", Priority.HOUSEKEEPING, lambda _timer, _reach: asyncio.sleep(60))
    with world.env._bot_scope():
        for key in range(Priority.HOUSEKEEPING.value):
            world.bot.services.scheduler.set(Timer(slow, world.guild.id, key), 0)
    await world.wait(1)
    _guild, general = add_bot(world, "general")
    await schedule_soon(world, 30)
    await world.wait(1)
    assert len(world.posts(general)) == 1 and "It starts here" in text(world.live)
    await world.wait(60)


async def test_a_server_that_had_the_bot_before_the_upgrade_hears_no_hello(world):
    """Even one that never used it, and so has no row."""
    channel = add_bot_unheard(world)
    await world.store.notes.put("greeting since", "")  # An earlier release left no such note.
    await world.restart(downtime=3600)
    await world.wait(60)
    assert world.posts(channel) == []


async def test_a_server_that_adds_the_bot_while_it_is_off_hears_the_hello(world):
    channel = add_bot_unheard(world)
    await world.wait(3600)
    assert world.posts(channel) == []
    await world.restart()
    await world.wait(1)
    assert len(world.posts(channel)) == 1


async def test_one_form_sets_up_the_league_and_the_panel_works_for_good(world, manager):
    answer = await set_up(world, manager, role=True)
    assert "All set up" in text(answer) and "Friday 20:00" in text(answer)
    settings, (role,), (panel,) = await saved(world), made_roles(world), world.posts()
    assert (settings.news_channel, settings.calendar.zone) == (world.channel.id, "Europe/Paris")
    assert settings.game_night == GameNight(weekday=4, minutes=1200, channel_id=world.channel.id)
    assert (settings.champion_role, role.permissions) == (role.id, 0)
    assert f"/{panel.id})" in text(answer)
    night = await world.store.nights.next(world.guild.id)
    assert f"next game night: <t:{night.starts_at:.0f}:F>" in text(answer)
    assert "`/snakesmod gamenight`" in text(answer)

    shown = await form(world, manager)
    assert filled(shown) == {
        "channel": [world.channel.id],
        "time_zone": "Europe/Paris",
        "day": ["Friday"],
        "time": "20:00",
        "role": True,
    }

    await set_up(world, manager, shown, day=["off"])
    assert (await saved(world)).game_night is None
    await world.restart(downtime=40 * DAY)
    assert "**Turn 1" in private(await world.click(world.host, "Play today's race", panel))
    assert "points" in private(await world.click(world.host, "Leaderboard", panel)).lower()
    assert "Start" in labels((await world.click(world.host, "New game", panel)).response)
    assert "already a game" in private(await world.click(world.guest, "New game", panel))
    assert (text(world.posts()[0]), labels(world.posts()[0])) == (text(panel), labels(panel))


async def test_what_is_valid_is_kept_and_a_correction_posts_no_second_panel(world, manager):
    answer = await set_up(world, manager, time_zone="Narnia", time="8", role=True)
    assert "**Time zone** was not saved" in text(answer)
    assert "**Game night** was not saved" in text(answer)
    settings = await saved(world)
    assert (settings.calendar.zone, settings.game_night) == ("UTC", None)
    assert settings.news_channel == world.channel.id and settings.champion_role
    answer = await set_up(world, manager, await manager.click(answer, label="Edit"))
    assert "All set up" in text(answer)
    assert len(world.posts()) == len(made_roles(world)) == 1


async def test_a_form_reopens_with_what_was_typed_and_a_new_id(world):
    typed = {"time_zone": "Nar:nia|x", "time": "8:00", "role": True}
    first = await form(world, world.admin)
    answer = await set_up(world, world.admin, first, channel=[world.rules], **typed)
    assert text(answer).count("was not saved") == 4
    await world.restart()
    again = await world.admin.click(answer, label="Edit")
    assert filled(again) == {"channel": [world.rules.id], "day": ["Friday"], **typed}
    assert again.modal["custom_id"] != first.modal["custom_id"]


async def test_the_longest_answers_fit_the_edit_button(world, manager):
    zone = "America/Argentina/Buenos_Aires"
    answer = await set_up(world, manager, time_zone=zone, time="9" * 20)
    shown = await manager.click(answer, label="Edit")
    assert (filled(shown)["time_zone"], filled(shown)["time"]) == (zone, "9" * 20)
    answer = await set_up(world, manager, shown, time_zone="x" * 40, time="9" * 20)
    assert filled(await manager.click(answer, label="Edit"))["time_zone"].startswith("x" * 25)


async def test_no_night_is_scheduled_on_a_zone_that_was_refused(world, manager):
    answer = await set_up(world, manager, time_zone="Narnia")
    assert "**Game night** was not saved. It needs the time zone" in text(answer)
    assert await world.store.nights.next(world.guild.id) is None
    await set_up(world, manager)
    await set_up(world, manager, time_zone="Narnia", day=["off"])
    assert (await saved(world)).game_night is None


async def test_a_refused_zone_comes_with_any_suggestions(world, manager):
    suggested = "Perhaps you mean: `America/New_York`"
    assert suggested in text(await set_up(world, manager, time_zone="EST"))
    assert suggested in await world.private(manager, "settings", time_zone="EST")
    assert "Perhaps" not in text(await set_up(world, manager, time_zone="qqqq"))


async def test_what_stops_game_night_is_shown(world, manager):
    await schedule_soon(world, 30)
    news = world.guild.create_text_channel("news")
    assert "skipped" not in await world.private(manager, "settings")
    world.deny(world.bot_id, attach_files=True)
    lacking = f"skipped, as I lack these permissions in <#{world.channel.id}>: Attach Files"
    assert lacking in await world.private(manager, "settings")
    words = text(await set_up(world, manager, channel=[news]))
    assert lacking in words and "Partly set up" in words
    card = await world.private(manager, "settings", disallow_channel=world.channel)
    assert "skipped, as games are not allowed" in card


async def test_an_archived_thread_still_takes_the_news_unless_it_is_locked(world, manager):
    thread = world.thread()
    await world.private(manager, "settings", news_channel=thread)
    cached = world.env.bot.get_guild(world.guild.id).get_thread(thread.id)
    await cached.edit(archived=True)
    await world.env.settle()
    assert not cached.guild.get_thread(thread.id)
    assert "⚠️" not in await world.private(manager, "settings")
    await cached.edit(locked=True)
    world.deny(world.bot_id, manage_threads=True)
    assert "there: Manage Threads" in await world.private(manager, "settings")


async def test_a_role_that_cannot_be_pinged_costs_the_night_only_its_ping(world):
    async def schedule(member, ping):
        options = {"day": "friday", "time": "20:00", "ping": ping}
        words = await world.private(member, "snakesmod gamenight", **options)
        assert "scheduled without a ping" in words
        assert (await saved(world)).game_night.ping_role is None
        return words

    quiet, boss = world.guild.create_role("quiet"), world.member("boss", administrator=True)
    everyone = Overwrite(world.guild.id, 0, 0, discord.Permissions(mention_everyone=True).value)
    world.env.backend.set_overwrite(world.channel.id, everyone)
    assert "You may not ping" in await schedule(world.admin, quiet)
    assert "I may not ping" in await schedule(boss, quiet)
    assert "do not ping everyone" in await schedule(boss, world.guild.default_role)


async def test_a_manager_who_is_demoted_with_the_form_open_changes_nothing(world, manager):
    shown = await form(world, manager)
    roles = world.env.backend.get_guild(world.guild.id).roles.values()
    own = next(role for role in roles if role.name == "manager")
    world.env.backend.edit_role(world.guild.id, own.id, {"permissions": 0})
    assert "Manage Server" in text(await set_up(world, manager, shown, role=True))
    assert (await saved(world), made_roles(world), world.posts()) == (ServerSettings(), [], [])


async def test_the_role_is_made_once_though_a_channel_is_hidden(world, manager):
    for wanted in (True, True, False, True):
        assert "All set up" in text(await set_up(world, manager, role=wanted))
        (role,) = made_roles(world)
        assert (await saved(world)).champion_role == (role.id if wanted else None)
    world.env.backend.delete_role(world.guild.id, role.id)
    await set_up(world, manager, role=True)
    assert [role.id for role in made_roles(world)] == [(await saved(world)).champion_role]


async def test_a_role_that_gained_powers_is_not_used_again(world, manager):
    await set_up(world, manager, role=True)
    await set_up(world, manager, role=False)
    powers = {"permissions": discord.Permissions(ban_members=True).value}
    world.env.backend.edit_role(world.guild.id, made_roles(world)[0].id, powers)
    assert "Ban Members" in text(await set_up(world, manager, role=True))
    assert (await saved(world)).champion_role is None


async def test_a_role_whose_creation_was_not_confirmed_is_found_by_its_name(world, manager):
    world.env.inject_error("POST", "/guilds/*/roles", status=400)
    assert "could not create the role" in text(await set_up(world, manager, role=True))
    late = world.guild.create_role(ROLE, permissions=discord.Permissions.none())
    await set_up(world, manager, role=True)
    assert [role.id for role in made_roles(world)] == [(await saved(world)).champion_role]
    assert (await saved(world)).champion_role == late.id


async def test_no_role_is_made_for_a_manager_who_could_not_give_it(world):
    assert "a member with Manage Roles" in text(await set_up(world, world.admin, role=True))
    assert made_roles(world) == [] and (await saved(world)).game_night


async def test_a_missing_permission_comes_with_a_link_that_takes_none_away(world, manager):
    let_bot(world, discord.Permissions(kick_members=True))
    words = text(await set_up(world, manager, role=True))
    link = re.search(r"Manage Roles\. \[This link\]\((\S+)\)", words)[1]
    invited = asked_by(permissions.invite_link(1))
    assert asked_by(link) == invited | {"manage_roles", "kick_members"}
    assert f"guild_id={world.guild.id}" in link
    assert "event I need: Create Events. [This link]" in words
    assert made_roles(world) == [] and (await saved(world)).game_night


def test_the_invite_link_asks_for_all_that_is_used_except_manage_roles():
    assert asked_by(permissions.invite_link(1)) == {
        *("read_messages", "send_messages", "send_messages_in_threads", "embed_links"),
        *("attach_files", "create_public_threads", "create_events"),
    }


async def test_a_channel_that_shuts_the_bot_out_is_refused_and_the_zone_is_kept(world, manager):
    other = world.guild.create_text_channel("other")
    world.deny(world.bot_id, other, attach_files=True)
    words = text(await set_up(world, manager, channel=[other]))
    assert f"in <#{other.id}>: Attach Files" in words and "**Game night** was not" in words
    settings = await saved(world)
    assert (settings.news_channel, settings.calendar.zone) == (None, "Europe/Paris")
    assert world.posts(other) == []


async def test_a_thread_takes_posts_though_its_channel_takes_none(world):
    thread = world.thread()
    world.deny(world.bot_id, send_messages=True)
    await world.env.settle()
    guild, archived = world.env.bot.get_guild(world.guild.id), 1

    def lacking(*place):
        return permissions.lacking_to_post(guild, *place, pictures=True)

    assert lacking(thread.id, None) == lacking(archived, world.channel.id) == []
    assert "Send Messages" in lacking(world.channel.id, None)
    world.deny(world.bot_id, attach_files=True)
    await world.env.settle()
    assert lacking(thread.id, None) == lacking(archived, world.channel.id) == ["Attach Files"]


async def test_a_server_with_the_commands_but_not_the_bot_gets_the_link(world, manager):
    world.env.backend.emit("GUILD_DELETE", {"id": str(world.guild.id)})
    words = text(await set_up(world, manager, role=True))
    assert words.count("my commands but not me. [This link](https://discord.com/oauth2") == 2
    assert (await saved(world)).calendar.zone == "Europe/Paris"


async def test_a_channel_without_games_is_pointed_out(world, manager):
    await world.private(manager, "settings", disallow_channel=world.channel)
    assert "`/settings allow_channel`" in text(await set_up(world, manager))


async def test_a_panel_that_fails_is_posted_by_the_next_try(world, manager):
    world.env.inject_error("POST", "/channels/*/messages", status=403)
    answer = await set_up(world, manager)
    assert "could not post the panel" in text(answer) and world.posts() == []
    await set_up(world, manager, await manager.click(answer, label="Edit"))
    assert len(world.posts()) == 1


async def test_a_game_night_keeps_its_name_its_ping_and_a_channel_of_its_own(world, manager):
    own = {"channel_id": world.guild.create_text_channel("own").id, "ping_role": 7, "name": "Cup"}
    await world.bot.services.settings.change(
        world.guild.id, lambda _: ServerSettings(game_night=GameNight(weekday=0, minutes=0, **own))
    )
    thread = world.thread()
    await set_up(world, manager, channel=[thread])
    assert (await saved(world)).game_night == GameNight(weekday=4, minutes=1200, **own)
    assert len(world.posts(thread)) == 1


async def test_the_time_zone_is_suggested_shown_and_logged(world, manager):
    offered = await manager.autocomplete(world.channel, "settings", "time_zone", "los a")
    assert [each["value"] for each in offered] == ["America/Los_Angeles"]
    assert len(await manager.autocomplete(world.channel, "settings", "time_zone", "")) == 25
    log = world.guild.create_text_channel("log")
    await world.private(manager, "settings", log_channel=log)
    assert "do not know" in await world.private(manager, "settings", time_zone="EST")
    card = await world.private(manager, "settings", time_zone="new york")
    assert "**Time zone:** `America/New_York`" in card
    await set_up(world, manager, time_zone="America/New_York")
    await world.wait(1)
    logged = "\n".join(map(text, world.posts(log)))
    assert logged.count("• Time zone: `America/New_York`") == 1
    assert f"• Game night: Friday 20:00 · <#{world.channel.id}>" in logged


@pytest.mark.parametrize("language", LANGUAGES)
async def test_the_form_is_within_discords_limits(language):
    with speaking(language):
        sent = setup_form(Draft.of(ServerSettings()), 2**63, 2**63).to_dict()
    assert len(sent["components"]) <= 5 and len(sent["title"]) <= 45
    assert all(len(c["label"]) <= 45 and len(c["description"]) <= 100 for c in sent["components"])
