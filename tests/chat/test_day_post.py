"""The post that closes a day."""

import pytest

from storage.model.calendar import DAY
from storage.model.day_report import Feat
from storage.schema import runs
from tests.chat.test_news import is_silent, leave, may_ping, next_day
from tests.chat.test_prizes import beats, titled, until_monday
from tests.chat.world import text


@pytest.fixture
def dice():
    return None


@pytest.fixture
async def news(world):
    await until_monday(world)
    channel = world.guild.create_text_channel("news")
    await world.private(world.admin, "settings", news_channel=channel)
    return channel


async def play(world, *members, turns=None):
    """They finish today's race in this order of merit, or in these `turns` against par."""
    for member in members:
        await world.daily(member)
    race = await world.store.races.of_day(world.guild.id, int(world.env.now().timestamp() // DAY))
    for member, over_par in zip(members, turns or range(len(members)), strict=True):
        theirs = runs.update().filter_by(race_id=race.id, user_id=member.id)
        await world.store.database.change(theirs.values(turns=round(race.par) + over_par))
    return race


def refuse_posts(world, news):
    world.env.inject_error("POST", f"/channels/{news.id}/*", status=503, times=None)


async def accept_posts(world):
    world.env.backend.faults.clear()
    await world.restart()
    await world.wait(601)


def days(world, news):
    return sorted(titled(world, news, "daily"), key=lambda post: post.embeds[0].title[-10:])


def headline(post):
    lines = [line for line in text(post).splitlines() if line.startswith("📰")]
    return "".join(lines).strip("📰 *")


def top_three(post):
    return post.embeds[0].fields[0].value.splitlines()


async def test_it_names_the_winner_once_and_silently_beside_the_board_and_the_week(world, news):
    await play(world, world.host, world.guest, world.third, world.mod)
    await next_day(world)
    (post,) = days(world, news)
    assert post.content.startswith(f"🏆 **<@{world.host.id}> wins the daily race!**")
    assert "HOST" not in post.embeds[0].description and len(top_three(post)) == 3
    assert may_ping(world, post) == [world.host.id] and is_silent(world, post)
    assert [file.filename for file in post.attachments] == ["day.png"]
    assert headline(post) == "It is their first win in a race here!"


async def test_a_lone_finisher_is_not_told_of_a_win_that_stats_would_deny(world, news):
    await play(world, world.host)
    await next_day(world)
    (post,) = days(world, news)
    assert "is the only finisher" in post.content and "win" not in text(post)
    stats = await world.store.standings.stats(world.guild.id, world.host.id, 0)
    assert stats.racing.wins == 0
    history = text((await world.host.slash(world.channel, "history")).response)
    assert "🏁 HOST" in history and "🏆" not in history


async def test_it_counts_the_servers_days_and_pings_nobody_who_left(world, news):
    await play(world, world.host)
    await next_day(world)
    await play(world, world.guest)
    leave(world, world.guest)
    await next_day(world)
    await next_day(world)
    await world.third.slash(world.channel, "daily")
    await next_day(world)
    _first, second, after_a_gap = days(world, news)
    assert "2 days in a row" in text(second) and "1 day in a row" in text(after_a_gap)
    assert not second.content and "GUEST is the only finisher" in text(second)
    assert not headline(second)  # It would have welcomed the guest.
    assert "before anybody finished" in text(after_a_gap) and not after_a_gap.attachments


async def reports(world, races):
    """As posts that are made only now would have them."""
    closed = [await world.store.races.by_id(race.id) for race in races]
    return [await world.store.day_reports.of(race, world.env.now().timestamp()) for race in closed]


async def test_a_late_post_has_its_own_days_week_and_news(world, news):
    """The host's points on Monday are overtaken by the guest's games on Tuesday."""
    races = [await play(world, world.host)]
    await next_day(world)
    for loser in (world.host, world.third, world.mod, world.admin) * 3:
        await beats(world, world.guest, loser)
    for _ in range(2):
        races.append(await play(world, world.host))
        await next_day(world)
    assert headline(days(world, news)[1]) == f"<@{world.guest.id}> takes the lead in the week."
    monday, tuesday, wednesday = await reports(world, races)
    assert [member.name for member, _points in monday.week] == ["HOST"] and not monday.headline
    assert tuesday.week[0][1] == 12 and tuesday.headline.feat is Feat.NEW_LEADER
    assert tuesday.week[1][1] < wednesday.week[1][1]


async def test_a_best_a_newcomer_and_a_streak_are_news_on_their_own_days(world, news):
    races = []
    for turns in ([5], [3], [3], [3], [1], [4, 5], [4], [4]):
        races.append(await play(world, *(world.host, world.guest)[: len(turns)], turns=turns))
        await next_day(world)
    assert [headline(post) for post in days(world, news)] == [
        *[""] * 4,
        "HOST sets a personal best: 1 over par.",
        "GUEST is new to the daily race. Welcome!",
        "HOST reaches a streak of 7 days.",
        "",
    ]
    late = [each.headline and each.headline.feat for each in await reports(world, races)]
    assert late == [*[None] * 4, Feat.PERSONAL_BEST, Feat.NEWCOMER, Feat.STREAK, None]


@pytest.mark.parametrize("how", ["banned", "erased"])
async def test_nobody_is_named_who_was_banned_or_erased_before_the_post(world, news, how):
    await play(world, world.host, world.guest)
    refuse_posts(world, news)
    await next_day(world)
    if how == "banned":
        await world.store.servers.ban(world.guild.id, world.host.id)
    else:
        await world.store.erasure.forget(world.host.id)
    await accept_posts(world)
    (post,) = days(world, news)
    assert "HOST" not in text(post) and str(world.host.id) not in text(post)
    assert "A former player wins" in text(post) and "GUEST" in top_three(post)[0]


async def test_a_race_that_was_voided_before_the_post_has_no_winner(world, news):
    refuse_posts(world, news)
    race = await play(world, world.host, world.guest)
    await next_day(world)
    await world.store.voiding.race(await world.store.races.by_id(race.id))
    await accept_posts(world)
    (post,) = days(world, news)
    assert "voided" in text(post) and "HOST" not in text(post) and not post.content
