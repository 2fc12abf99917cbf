"""After a restore, messages show more than the database holds."""

import sqlite3
from contextlib import closing

import pytest

from storage.admin.after_restore import holders_in, leave_note, settle
from storage.db.file_copy import back_up
from storage.model.calendar import DAY
from tests.chat.test_game_night import next_night, opened, run, schedule_soon, until
from tests.chat.test_prizes import titled, until_monday
from tests.chat.world import labels, private, text
from tests.dice import QUICKEST_WIN


@pytest.fixture
def back_up_now(world, tmp_path):
    """Gives the way back to this moment. It goes through SQLite, as the store stays open."""
    database, backup = world.store.database.address.path, tmp_path / "backup.db"

    async def go_back():
        leave_note(backup, holders_in(database))
        with closing(sqlite3.connect(backup)) as old, closing(sqlite3.connect(database)) as live:
            old.backup(live)
        await settle(world.store.database, world.env.now().timestamp())
        await world.restart()

    def take():
        back_up(database, backup)
        return go_back

    return take


def offers(world):
    return [labels(message) for message in world.posts() if labels(message)]


@pytest.mark.parametrize("who", ["host", "third"])
async def test_a_board_that_is_ahead_is_redrawn(world, back_up_now, who):
    await world.game()
    go_back = back_up_now()
    await world.roll(world.host, 2)
    await world.roll(world.guest, 5)
    await go_back()
    assert "ahead of my records" in private(await world.click(getattr(world, who), "Roll"))
    assert "rolled" not in text(world.live) and offers(world) == [["Roll"]]
    await world.click(world.host, "Roll")
    assert "HOST rolled" in text(world.live)


async def test_a_started_game_goes_back_to_its_lobby(world, back_up_now):
    await world.lobby()
    go_back = back_up_now()
    await world.run(world.host, "start")
    await go_back()
    assert "ahead of my records" in private(await world.click(world.host, "Roll"))
    assert len(offers(world)) == 1
    await world.click(world.host, "Start")
    assert offers(world) == [["Roll"]]


async def test_a_finished_board_goes_back_into_play(world, back_up_now):
    await world.game()
    go_back = back_up_now()
    for face in QUICKEST_WIN:
        await world.roll(world.host, face)
        if "Roll" in labels(world.live):
            await world.roll(world.guest, 2)
    await go_back()
    assert "ahead of my records" in private(await world.click(world.host, "Rematch"))
    assert offers(world) == [["Roll"]]


async def test_a_ping_that_is_ahead_has_the_board_redrawn(world, back_up_now):
    await world.game()
    go_back = back_up_now()
    await world.roll(world.host, 2)
    await world.wait(45)
    await go_back()
    assert "ahead of my records" in private(await world.click(world.guest, "Roll", world.pings[-1]))
    assert "rolled" not in text(world.live) and offers(world) == [["Roll"]]


@pytest.mark.parametrize(("play", "label"), [("lobby", "Join"), ("host_wins", "Replay")])
async def test_a_game_that_is_gone_loses_its_buttons(world, back_up_now, play, label):
    go_back = back_up_now()
    await getattr(world, play)()
    shown = text(world.live)
    await go_back()
    said = private(await world.click(world.host, label))
    assert "no longer in my records" in said and "/newgame" in said
    assert offers(world) == [] and text(world.live) == shown


async def test_it_loses_them_where_the_bot_cannot_post_too(world, back_up_now):
    go_back = back_up_now()
    await world.game()
    await go_back()
    world.deny(world.bot_id, view_channel=True)
    await world.click(world.host, "Roll")
    assert offers(world) == [] and "no longer in my records" in text(world.posts()[-1])


async def test_a_race_that_is_gone_loses_its_buttons(world, back_up_now):
    go_back = back_up_now()
    await world.run(world.host, "race", board="kids")
    run = await world.enter(world.guest)
    await go_back()
    run = await world.pick(world.guest, run)
    assert "race is no longer" in text(run) and labels(run) == []
    assert "race is no longer" in private(await world.click(world.third, "Play"))
    assert offers(world) == []


async def test_todays_daily_still_earns_points(world, back_up_now):
    await until_monday(world)
    await world.daily(world.host)
    await back_up_now()()
    ending = text(await world.daily(world.guest))
    assert "on `/leaderboard`" in ending and "does not count" not in ending


async def test_a_run_that_will_not_count_says_so_before_the_first_pick(world, back_up_now):
    await world.run(world.host, "race")
    await back_up_now()()
    assert "restored from a backup" in text(await world.enter(world.guest))


@pytest.mark.parametrize("backed_up", ["before", "during"])
async def test_a_night_that_was_played_is_not_posted_again(world, back_up_now, backed_up):
    night = await schedule_soon(world, 90)
    go_back = back_up_now() if backed_up == "before" else None
    assert await opened(world, night)
    await run(world, world.guest)
    go_back = go_back or back_up_now()
    await until(world, night.starts_at + 3600)
    posts = len(world.posts())
    await go_back()
    await world.wait(600)
    assert len(world.posts()) == posts
    following = await next_night(world)
    assert following.day == night.day + 7 and await opened(world, following)


async def test_a_day_and_a_week_are_not_posted_again_but_the_next_are(world, back_up_now):
    news = world.guild.create_text_channel("news")
    await world.private(world.admin, "settings", news_channel=news)
    await until_monday(world)
    await world.daily(world.host)
    go_back = back_up_now()
    await world.wait(7 * DAY)
    posts = len(world.posts(news))
    assert len(titled(world, news, "The week")) == len(titled(world, news, "daily")) == 1
    await go_back()
    await world.wait(3600)  # For a few minutes, Discord itself would drop a repeated post.
    assert len(world.posts(news)) == posts
    await world.daily(world.guest)
    await until_monday(world)
    assert len(titled(world, news, "The week")) == len(titled(world, news, "daily")) == 2
