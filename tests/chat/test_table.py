"""The one table, as members and managers meet it."""

import csv
import io
import re

import discord
import pytest

from bot.chat.cards.run import ended_card
from bot.chat.cards.spreadsheet import as_text
from bot.chat.commands.leaderboard import leaderboard
from bot.host.actor import Actor
from storage.model.calendar import DAY, month_of, week_of
from storage.model.owed import Item, Topic
from tests.chat.test_daily import past_midnight
from tests.chat.test_game_night import opened, schedule_soon
from tests.chat.test_prizes import beats, menus, until_monday
from tests.chat.world import PAST_COOLDOWN, labels, private, text
from tests.storage.matches import ids, store_win


@pytest.fixture
def dice():
    return None


def earned(run):
    return int(re.search(r"🏅 \*\*\+(\d) points?\*\* on `/leaderboard`", text(run))[1])


def options(message, menu):
    parts = [part for row in message.components for part in row.children]
    found = [part for part in parts if isinstance(part, discord.SelectMenu)][menu]
    return {option.label: option.value for option in found.options}


async def table(world, member=None, **chosen):
    await world.wait(PAST_COOLDOWN)
    return await world.run(member or world.host, "leaderboard", **chosen)


async def choose(world, menu, label):
    value = options(world.live, menu)[label]
    await world.host.select(world.live, [value], custom_id=menus(world.live)[menu])
    return text(world.live)


async def download(world, period="season", **chosen):
    await table(world, world.admin, period=period, **chosen)
    result = await world.click(world.admin, "CSV file")
    assert result.ephemeral
    (file,) = result.response.attachments
    return file.filename, (await file.read()).decode("utf-8-sig")


async def test_a_daily_shows_its_points_and_the_table_opens_on_them(world):
    await past_midnight(world)
    assert "Finish `/daily`" in await table(world)
    points = earned(await world.daily(world.guest))
    assert earned(await world.daily(world.guest)) == points
    shown = await table(world)
    assert "Most points · This week" in shown and f"🥇 GUEST **{points} point" in shown
    await beats(world, world.guest, world.third)
    assert f"GUEST **{points + 1} points** · 1 win · 100%" in await table(world)
    assert f"**{points + 1} points**" in await world.run(world.guest, "stats")
    (run,) = await world.run_race(world.third)
    assert "🏅" not in text(run) and "THIRD" not in await table(world)


async def test_a_card_says_that_points_stand_when_the_race_does_not_count(world):
    await past_midnight(world)
    for member in (world.guest, world.mod, world.third):
        assert "points stand" not in text(await world.daily(member))
    await world.mod.slash(world.channel, "unseat", player=world.guest, race=True)
    assert "GUEST" not in await table(world)
    assert re.search("does not count.*\nYour points stand", text(await world.daily(world.third)))
    assert "earns no points from it" in text(await world.daily(world.mod))


async def test_game_night_shows_its_points_also_if_it_is_ended_early(world):
    race = await opened(world, await schedule_soon(world, 5))
    guest = Actor(user_id=world.guest.id, guild_id=world.guild.id, channel_id=world.channel.id)
    card = next(post for post in reversed(world.posts()) if "Play" in labels(post))
    run = await world.finish(world.guest, (await world.click(world.guest, "Play", card)).response)
    await world.run(world.mod, "endgame")
    ended = ended_card(await world.bot.services.runs.result(guest, race.id))
    assert "no result.\nYour points stand." in ended.embed.description
    assert f"GUEST **{earned(run)} point" in await table(world)


async def test_the_table_opens_on_the_season_until_someone_scores_this_week(world):
    await beats(world, world.guest, world.third)
    await until_monday(world)
    shown = await table(world, world.guest)
    assert "Most points · Season 1" in shown and "this week" not in shown
    await table(world, by="skill")
    assert "Most points · Season 1" in await choose(world, 0, "Most points")
    await beats(world, world.third, world.guest)
    await world.wait(1)
    await beats(world, world.host, world.guest)
    shown = await table(world)
    assert "Most points · This week" in shown
    assert re.search(r"📍 HOST · \*\*#2\*\* this week · .* this month · .* this season$", shown)
    assert "Best win rate · Season 1" in await table(world, by="rate")
    await table(world, by="skill")
    assert "Most points · This week" in await choose(world, 0, "Most points")


async def test_a_row_with_no_wins_shows_only_points(world):
    await world.daily(world.guest)
    await beats(world, world.third, world.guest)
    assert re.search(r"GUEST \*\*\d points?\*\*\n", await table(world))


async def test_an_empty_period_that_is_over_gives_no_advice(world):
    await world.store.servers.end_season(world.guild.id, 1)
    for past in ({"period": "last week"}, {"period": "last month"}, {"season": 1}):
        assert (await table(world, **past)).endswith("before the period ended.")


async def test_a_finished_run_says_where_it_puts_you(world):
    async def place():
        again = text((await world.guest.click(result, label="My result")).response)
        return next(iter(re.findall("📍 (.*)", again)), None)

    async def score(user_id, points):
        for _ in range(points):
            await world.wait(1)
            now, guild_id = world.env.now().timestamp(), world.guild.id
            await store_win(world.store, user_id, next(ids), now=now, guild_id=guild_id)

    async def today():
        return re.search("📍 (.*)", text(await world.daily(world.guest)))[1]

    await world.private(world.admin, "settings", news_channel=world.channel)
    await until_monday(world)
    run = await world.daily(world.guest)
    points = earned(run)
    assert "📍 **#1** this week\n" in text(run) and "Nobody else has run yet." in text(run)
    await score(1, points)
    assert await today() == "**#2** this week, level on points with <@1>"
    await score(1, 3)
    assert await today() == "**#2** this week, 3 points behind <@1>"
    for user_id in range(2, 12):
        await score(user_id, points + 1)
    assert await today() == "**#12** this week, 1 point behind <@11>"
    await score(world.guest.id, 5)
    assert await today() == "**#1** this week, 2 points ahead of <@1>"
    (unscored,) = await world.run_race(world.guest)
    assert "📍" not in text(unscored)
    await past_midnight(world)
    result = [post for post in world.posts() if "My result" in labels(post)][-1]
    await until_monday(world)
    assert await place() == "**#1** last week, 2 points ahead of <@1>"
    await until_monday(world)
    assert await place() is None


async def test_the_file_counts_the_days_played_in_its_period(world):
    async def days(**chosen):
        rows = csv.DictReader(io.StringIO((await download(world, **chosen))[1]))
        (row,) = [row for row in rows if row["Mention"] == world.guest.mention]
        return int(row["Days played"]), row["Last played"]

    await past_midnight(world)
    await world.daily(world.guest)
    await beats(world, world.third, world.guest)
    first = f"{world.env.now():%Y-%m-%d}"
    await until_monday(world)
    await beats(world, world.guest, world.third)
    await world.wait(DAY)
    await world.run_race(world.guest, world.third)
    last = f"{world.env.now():%Y-%m-%d}"
    assert await days(period="last week") == (1, first)
    assert await days(period="week") == (2, last)
    assert await days(period="season") == await days(period="all") == (3, last)


async def test_level_members_have_one_leader(world):
    for winner, loser in ((world.guest, world.mod), (world.third, world.mod)):
        await beats(world, winner, loser)
        await world.wait(1)
    assert re.search(f"#1.*{world.guest.id}.*\n.*#2.*{world.third.id}", await table(world))
    await beats(world, world.mod, world.guest)
    assert re.search(f"#1.*{world.third.id}.*\n.*#2.*{world.guest.id}", await table(world))


async def test_the_daily_streak_forgives_one_missed_day_and_is_named_apart(world):
    for members in ((world.guest, world.third), (), (world.guest,)):
        await past_midnight(world)
        for member in members:
            await world.daily(member)
    await table(world)
    assert {"Daily streak", "Most wins in a row"} <= set(options(world.live, 0))
    shown = await choose(world, 0, "Daily streak")
    assert re.search("GUEST.*2 days in a row.*\n.*THIRD.*1 day in a row", shown)
    assert len(menus(world.live)) == 1
    await past_midnight(world)
    shown = await table(world, by="daily")
    assert "GUEST" in shown and "THIRD" not in shown
    names = {choice.value: choice.name for choice in leaderboard.get_parameter("by").choices}
    assert (names["daily"], names["streak"]) == ("daily streak", "wins in a row")


async def test_every_old_season_can_be_reached_from_the_menu(world):
    await beats(world, world.guest, world.third)
    for season in range(1, 26):
        await world.store.servers.end_season(world.guild.id, season)
    assert "Season 26" in await table(world, period="season")
    assert "Season 7" in await choose(world, 1, "Season 7")
    assert "**1 point**" in await choose(world, 1, "Season 1")
    assert "All time" in await choose(world, 1, "All time")
    assert "Nobody" in await choose(world, 1, "Season 26")


async def test_past_champions_leave_the_list_when_banned_or_erased(world):
    async def listed():
        await table(world)
        return private(await world.click(world.third, "Past champions"))

    await past_midnight(world)
    assert "Nobody yet" in await listed()
    points = earned(await world.daily(world.guest))
    await until_monday(world)
    assert re.search(f"The week of .*: GUEST \\*\\*{points} point", await listed())
    await world.private(world.mod, "snakesmod ban", member=world.guest)
    assert "Nobody yet" in await listed()
    await world.private(world.mod, "snakesmod unban", member=world.guest)
    assert "GUEST" in await listed()
    asked = (await world.guest.slash(world.channel, "forgetme")).response
    await world.guest.click(asked, label=labels(asked)[0])
    assert "Nobody yet" in await listed()


async def test_past_champions_are_paged_and_dated_as_their_posts_are(world):
    await beats(world, world.guest, world.third)
    day = 20_460  # 7 January 2026.
    weeks = [(Topic.WEEK, week_of(day) - 7 * back) for back in range(10)]
    for period in ((Topic.SEASON, 1), (Topic.MONTH, month_of(day)), *weeks):
        await world.store.champions.crown(Item(world.guild.id, *period), world.guest.id, 9, 0)
    await table(world)
    first = (await world.click(world.third, "Past champions")).response
    assert re.search("Season 1: .*\nJanuary 2026: .*\nThe week of January 5, 2026: ", text(first))
    assert "Page 2 of 2" in text((await world.third.click(first, label="Next")).response)


async def test_only_a_manager_gets_the_file_and_names_in_it_are_text(world):
    sly = world.member('=sum(1,2)";@x')
    points = earned(await world.daily(sly))
    await table(world, world.mod)
    assert "CSV file" not in labels(world.live)
    name, written = await download(world)
    header, row = csv.reader(io.StringIO(written))
    assert name == "points-season-1.csv" and header[:4] == ["Rank", "Player", "Mention", "Points"]
    assert row[:4] == ["1", "'=SUM(1,2)\";'@X", f"<@{sly.id}>", str(points)]
    refused = await world.click(world.mod, "CSV file")
    assert "Manage Server" in private(refused) and not refused.response.attachments
    world.set_locale("de")
    assert f";<@{sly.id}>;{points};" in (await download(world))[1]


@pytest.mark.parametrize(
    "name", ["=1+1", "+1", "-1", "@A1", "\t=1", "\r=1", "\uff1d1", "007", "1e5", "Mar 1", "TRUE"]
)
def test_a_name_that_a_spreadsheet_would_interpret_is_marked_as_text(name):
    assert as_text(name) == "'" + name.strip()


def test_an_ordinary_name_is_left_alone():
    assert [as_text(name) for name in ("Zoë", "राज", "Ann-Marie")] == ["Zoë", "राज", "Ann-Marie"]
