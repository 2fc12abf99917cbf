"""Game night, from the command that schedules it to its champion."""

from datetime import datetime, timedelta

import discord
import pytest

from bot.host.actor import Actor
from bot.host.servers.game_choices import GameChoices
from engine import Board
from storage.model.calendar import DAY, date_of, read_zone
from tests.chat.world import labels, text

HOUR = 3600


@pytest.fixture
def dice():
    return None


async def next_night(world):
    return await world.store.nights.next(world.guild.id)


async def until(world, moment):
    await world.wait(moment - world.env.now().timestamp())


async def schedule(world, day="friday", time="8pm", **options):
    return await world.private(world.admin, "snakesmod gamenight", day=day, time=time, **options)


async def schedule_soon(world, minutes, **options):
    start = world.env.now() + timedelta(minutes=minutes)
    await schedule(world, f"{start:%A}", f"{start:%H:%M}", **options)
    return await next_night(world)


async def opened(world, night):
    await until(world, night.starts_at + 5)
    return await world.store.races.in_channel(world.channel.id)


async def run(world, *members):
    card = next(post for post in reversed(world.posts()) if "Play" in labels(post))
    for member in members:
        await world.finish(member, (await member.click(card, label="Play")).response)


def role_pings(world):
    posted = [r.json for r in world.env.http_requests if r.method == "POST" and r.json]
    return [role for each in posted for role in each.get("allowed_mentions", {}).get("roles", [])]


def events(world):
    return list(world.env.backend.get_guild(world.guild.id).scheduled_events.values())


async def grant_bot(world, **permissions):
    for role in world.guild.me.roles[1:]:
        granted = discord.Permissions(role.permissions.value)
        granted.update(**permissions)
        world.env.backend.edit_role(world.guild.id, role.id, {"permissions": granted.value})
    await world.env.settle()


async def test_a_night_is_announced_opens_once_and_goes_by_its_name(world):
    role = world.guild.create_role("players", mentionable=True)
    await world.private(world.admin, "snakesmod gamenight", day="off")
    said = await schedule(world, ping=role, name="*Fun* @everyone")
    night = await next_night(world)
    title = f"\\*Fun\\* @\u200beveryone · {date_of(night.day)}"
    assert title in said and "at 20:00 in the time zone UTC" in said
    assert date_of(night.day).weekday() == 4 and night.starts_at % DAY == 20 * HOUR
    await until(world, night.starts_at - HOUR - 5)
    assert world.posts() == []
    await world.restart(10)
    await world.wait(5)
    assert f"It starts here <t:{night.starts_at:.0f}:R>" in text(world.live)
    assert role_pings(world) == []

    race = await opened(world, night)
    assert race.night == night.day
    assert abs(discord.utils.snowflake_time(race.id).timestamp() - night.starts_at) < 5
    await world.restart()
    await run(world, world.guest, world.third)
    await world.wait(340)
    _notice, _card, result, lobby = world.posts()
    assert title in text(result) and f"{title} · final" in text(lobby)
    assert list(map(int, role_pings(world))) == [role.id]
    for member in (world.guest, world.third):
        await world.click(member, "Join")
    await world.run(world.guest, "leave")
    assert f"THIRD is the champion of {title}!" in text(world.live)
    assert f"**{title} · final** · #2 · 👑 THIRD" in await world.private(world.host, "history")
    assert await next_night(world) == (night.day + 7, night.starts_at + 7 * DAY)


async def test_what_is_refused_schedules_nothing(world):
    options = {"day": "friday", "time": "20:00"}
    assert "Manage Server" in await world.private(world.mod, "snakesmod gamenight", **options)
    assert "that time" in await world.private(world.admin, "snakesmod gamenight", day="friday")
    assert "that day" in await schedule(world, day="someday")
    world.deny(world.bot_id, attach_files=True)
    assert "Attach Files" in await schedule(world)
    await world.private(world.admin, "settings", disallow_channel=world.channel)
    assert "where games are allowed" in await schedule(world)
    assert await next_night(world) is None


async def test_a_night_at_short_notice_to_which_nobody_comes(world):
    night = await schedule_soon(world, 10)
    await world.wait(2)
    assert "It starts here" in text(world.live)
    assert "fewer `minutes`" in await world.private(world.host, "race", minutes=20)
    await opened(world, night)
    await world.wait(310)
    assert "closed with nobody in it" in text(world.live) and len(world.posts()) == 2
    await world.run(world.host, "newgame")
    assert (await next_night(world)).day == night.day + 7


@pytest.mark.parametrize(("late", "weeks"), [(14 * 60, 0), (16 * 60, 1), (15 * DAY, 3)])
async def test_after_an_outage_it_opens_late_or_says_that_it_is_skipped(world, late, weeks):
    night = await schedule_soon(world, 120)
    await world.restart(night.starts_at + late - world.env.now().timestamp())
    await world.wait(30)
    (post,) = world.posts()
    assert ("could not open it in time" if weeks else "Game night is on") in text(post)
    assert (await next_night(world)).day == night.day + 7 * max(weeks, 1)


@pytest.mark.parametrize(("minutes", "expected"), [(8, "night is on"), (40, "another race is on")])
async def test_it_waits_a_while_for_a_race_that_was_there_first(world, minutes, expected):
    await world.run(world.host, "race", minutes=minutes)
    night = await schedule_soon(world, 5)
    await until(world, night.starts_at + (16 if minutes == 40 else 6) * 60)
    assert expected in text(world.live)


@pytest.mark.parametrize("game_ends", [True, False])
async def test_the_final_waits_for_the_channels_game(world, game_ends):
    night = await schedule_soon(world, 3)
    await world.lobby(timer=300)
    await world.run(world.host, "start")
    await world.run(world.mod, "pause")
    race = await opened(world, night)
    await run(world, world.guest, world.third)
    await world.wait(400)
    assert "it waits up to 30 minutes" in text(world.live)
    await world.restart()
    if game_ends:
        await world.run(world.mod, "endgame")
        await world.wait(15)
        assert labels(world.live) == ["Join"]
    else:
        await world.wait(1800)
        assert "is the champion of Game night" in text(world.live)
        race = await world.store.races.by_id(race.id)
        assert not race.holds and await world.bot.services.races.champion(race) == race.winner


async def test_only_one_night_of_a_week_earns_points(world):
    await schedule(world, "monday")
    monday = await next_night(world)
    await opened(world, monday)
    await run(world, world.guest)
    await world.wait(310)
    assert "earns no points" in await schedule(world, "monday", "23:00")
    assert await next_night(world) == (monday.day, monday.starts_at + 3 * HOUR)
    await world.private(world.admin, "snakesmod gamenight", day="off")
    assert "earns no points" in await schedule(world, "tuesday")
    race = await opened(world, await next_night(world))
    assert race.night is None and "earns no points" in text(world.live)
    race = await opened(world, await next_night(world))
    assert race.night == monday.day + 8


async def test_a_new_time_zone_repeats_and_skips_no_night(world):
    async def move_to(zone):
        configuration = world.bot.services.configuration
        manager = Actor(user_id=1, guild_id=world.guild.id, channel_id=1, manager=True)
        with world.env._bot_scope():
            await configuration.change(manager, GameChoices(), {}, time_zone=zone)

    await schedule(world)
    night = await next_night(world)
    await until(world, night.starts_at - 2 * HOUR)
    await move_to("Asia/Tokyo")  # Where Friday evening is over.
    assert (await opened(world, night)).night == night.day
    await move_to("Pacific/Honolulu")  # Where it is still to come.
    assert await next_night(world) == (night.day + 7, night.starts_at + 7 * DAY + 10 * HOUR)


async def test_the_event_is_made_once_and_follows_the_schedule(world):
    await grant_bot(world, create_events=False)
    assert "Create Events" in await schedule(world)
    await world.wait(5)
    assert events(world) == []
    await grant_bot(world, create_events=True, manage_events=True)
    await world.wait(5)
    assert len(events(world)) == 1
    await schedule(world, name="Fun")
    await world.wait(5)
    (event,) = events(world)
    assert (event.name, event.entity_type) == ("Fun", 3)
    await schedule(world, name="Fun", ping=world.guild.create_role("r", mentionable=True))
    await world.restart()
    await world.wait(5)
    assert events(world) == [event]
    await schedule(world, time="21:00")
    await world.wait(5)
    (event,) = events(world)
    assert "T21:00" in event.scheduled_start_time
    await opened(world, await next_night(world))
    assert len(events(world)) == 2
    await world.private(world.admin, "snakesmod gamenight", day="off")
    await world.wait(5)
    assert events(world) == [event] and await next_night(world) is None


@pytest.mark.parametrize("harm", ["deleted", "deleted unseen", "closed"])
async def test_a_channel_that_is_lost_is_reported_in_the_log(world, harm):
    log = world.guild.create_text_channel("log")
    await world.private(world.admin, "settings", log_channel=log)
    night = await schedule_soon(world, 10)
    await world.wait(5)
    if harm == "closed":
        world.deny(world.bot_id, attach_files=True)
    else:
        if harm == "deleted unseen":
            del world.bot.client.on_guild_channel_delete
        world.env.backend.delete_channel(world.channel.id)
    assert await opened(world, night) is None
    said, following = text(world.posts(log)[-1]), await next_night(world)
    if harm == "closed":
        assert "skipped" in said and "Attach Files" in said and following.day == night.day + 7
    else:
        assert "its channel was deleted" in said and following is None


@pytest.mark.parametrize(("squares", "played_on"), [(20, "random"), (400, "random"), (99, "ours")])
async def test_a_board_on_which_no_race_would_count_is_replaced(world, squares, played_on):
    await world.store.boards.add(world.guild.id, Board.of(squares, name="ours"), False, None)
    await world.private(world.admin, "settings", board="ours")
    race = await opened(world, await schedule_soon(world, 3))
    assert race.board_name == played_on and not race.too_short


async def board_of(world, race):
    return (await world.store.races.course(race.id)).lobby.board


async def test_each_week_has_a_new_board_that_the_notice_does_not_show(world):
    night = await schedule_soon(world, 90)
    await until(world, night.starts_at - 60)
    (notice,) = world.posts()
    assert not notice.attachments and "Board" not in text(notice)
    first = await board_of(world, await opened(world, night))
    second = await board_of(world, await opened(world, await next_night(world)))
    assert first != second and len(first.jumps) == len(second.jumps) == 16


async def test_only_nights_that_start_together_share_a_board(world):
    of_night = world.bot.services.boards.of_night
    board = await of_night(1, 20 * HOUR, "one secret")
    assert board == await of_night(2, 20 * HOUR, "another") != await of_night(2, 21 * HOUR, "third")


async def test_a_server_that_chose_classic_keeps_it_until_it_clears_its_rules(world):
    await world.private(world.admin, "settings", board="classic")
    assert (await opened(world, await schedule_soon(world, 3))).board_name == "classic"
    await world.private(world.admin, "settings", clear="rules")
    assert (await opened(world, await next_night(world))).board_name == "random"


async def test_a_new_board_is_played_with_the_servers_dice(world):
    await world.private(world.admin, "settings", dice="d4")
    race = await opened(world, await schedule_soon(world, 3))
    lobby = (await world.store.races.course(race.id)).lobby
    assert race.board_name == "random" and str(lobby.rules.dice) == "d4"


async def test_a_night_that_nobody_came_to_can_be_held_later_that_day_for_points(world):
    await schedule(world, "monday")
    monday = await next_night(world)
    await opened(world, monday)
    await world.wait(310)
    await schedule(world, "monday", "22:00")
    assert (await opened(world, await next_night(world))).night == monday.day


async def test_a_lobby_that_nobody_started_makes_way_for_the_final(world):
    night = await schedule_soon(world, 3)
    await world.lobby()
    await opened(world, night)
    await run(world, world.guest, world.third)
    await world.wait(305)
    assert "final" in text(world.live) and labels(world.live) == ["Join"]
    assert any("The lobby closed" in text(post) for post in world.posts())


async def test_a_paused_night_closes_by_itself_even_after_a_restart(world):
    race = await opened(world, await schedule_soon(world, 3))
    await run(world, world.guest, world.third)
    await world.run(world.mod, "pause")
    await world.restart(HOUR)
    await until(world, race.starts_at + 6 * HOUR + 5)
    assert "wins the race" in text(world.live) and "final" not in text(world.live)


async def test_a_moderator_who_ends_the_night_is_told_why_they_have_no_points(world):
    await opened(world, await schedule_soon(world, 3))
    await run(world, world.mod)
    await world.run(world.mod, "endgame")
    await world.wait(5)
    card = next(post for post in world.posts() if "My result" in labels(post))
    assert "earns no points from it" in text(
        (await world.click(world.mod, "My result", card)).response
    )


async def test_a_night_opens_in_a_thread_whose_parent_denies_send_messages(world):
    thread = world.thread()
    world.deny(world.bot_id, send_messages=True)
    night = await schedule_soon(world, 3, where=thread)
    await until(world, night.starts_at + 5)
    assert "Game night is on" in text(world.posts(thread)[-1])


async def test_a_night_that_is_moved_and_moved_back_is_announced_each_time(world):
    start, other = world.env.now() + timedelta(minutes=30), world.guild.create_text_channel("other")
    for where in (world.channel, other, world.channel):
        await schedule(world, f"{start:%A}", f"{start:%H:%M}", where=where)
        await world.wait(5)
    posts = [r.json for r in world.env.http_requests if r.path.endswith("/messages")]
    assert len({each["nonce"] for each in posts}) == 3


async def test_a_move_east_leaves_the_nights_hour_as_it_is(world):
    await world.private(world.admin, "settings", time_zone="Auckland")
    await schedule(world, "monday", "10am")
    start = (await next_night(world)).starts_at
    assert datetime.fromtimestamp(start, read_zone("Pacific/Auckland")).hour == 10
