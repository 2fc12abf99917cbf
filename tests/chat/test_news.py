"""The posts that close a week, a month and a season, and whom they crown."""

import pytest

from bot.chat.cards.news import period_card
from bot.host.league.crowning import MOST_CONSIDERED, FinalTable, Line
from bot.text.language import speaking
from storage.model.calendar import DAY, next_month
from storage.model.owed import Item, Topic
from storage.schema import champions
from tests.chat.test_prizes import beats, holders, titled, until_monday
from tests.chat.world import text
from tests.storage.matches import store_win


@pytest.fixture
def dice():
    return None


@pytest.fixture
async def news(world):
    await until_monday(world)
    channel = world.guild.create_text_channel("news")
    await world.private(world.admin, "settings", news_channel=channel)
    return channel


async def rank(world, *user_ids):
    """Each beats one opponent fewer than the one before, five at a time."""
    now = world.env.now().timestamp()
    for place, user_id in enumerate(user_ids):
        losers = range(1, len(user_ids) - place + 1)
        for first in range(0, len(losers), 5):
            some = losers[first : first + 5]
            await store_win(world.store, user_id, *some, now=now, guild_id=world.guild.id)
    await world.restart()


async def with_a_role(world):
    manager = world.member("manager", manage_guild=True, manage_roles=True)
    role = world.guild.create_role("Champion")
    world.show_staff_to_bot()
    await world.private(manager, "settings", champion_role=role)
    return role


async def crowned(world, kind="week"):
    rows = await world.store.database.rows(champions.select().filter_by(kind=kind))
    return [(row.user_id, row.points) for row in rows]


def leave(world, member):
    world.env.backend.remove_member(world.guild.id, member.id)


def may_ping(world, post):
    """Whom the request for this post allowed Discord to ping."""
    bodies = [r.json for r in world.env.http_requests if r.method == "POST" and r.json]
    allowed = [b["allowed_mentions"] for b in bodies if b.get("content") == post.content][-1]
    assert allowed["parse"] == []
    return [int(user) for user in allowed.get("users", [])]


def is_silent(world, post):
    bodies = [r.json for r in world.env.http_requests if r.method == "POST" and r.json]
    flags = [b.get("flags", 0) for b in bodies if b.get("content") == post.content][-1]
    return flags == 1 << 12  # SUPPRESS_NOTIFICATIONS


def look_ups(world):
    return [r for r in world.env.http_requests if r.method == "GET" and "/members/" in r.path]


async def next_day(world):
    await world.wait(DAY - world.env.now().timestamp() % DAY + 300)


async def test_whoever_left_is_not_crowned_pinged_or_on_the_podium(world, news):
    role, gone = await with_a_role(world), world.member("gone")
    members = (world.host, world.guest, gone, world.third, world.mod, world.admin)
    await rank(world, *(member.id for member in members))
    leave(world, world.host)
    leave(world, gone)
    await until_monday(world)
    (post,) = titled(world, news, "The week")
    assert post.content == f"👑 **<@{world.guest.id}> is the champion of the week!**"
    assert post.embeds[0].description.splitlines() == [
        f"🥇 🟣 <@{world.guest.id}> **5 points** · 1 win",
        f"🥈 ⭐ <@{world.third.id}> **3 points** · 1 win",
        f"🥉 💚 <@{world.mod.id}> **2 points** · 1 win",
        f"**#4** <@{world.admin.id}> **1 point** · 1 win",
    ]
    assert may_ping(world, post) == [world.guest.id]
    assert [file.filename for file in post.attachments] == ["podium.png"]
    assert is_silent(world, post)
    assert holders(world, role) == {world.guest.id}
    assert await crowned(world) == [(world.guest.id, 5)]


async def test_a_month_and_a_season_are_crowned_by_the_same_rule(world, news):
    await rank(world, world.host.id, world.guest.id)
    leave(world, world.host)
    now = world.env.now().timestamp()
    await world.confirm(world.admin, "snakesmod season")
    await world.wait(5)
    await world.wait(next_month(int(now // DAY)) * DAY + 300 - now)
    await world.wait(5)
    for kind, title in (("month", "Final table"), ("season", "Season 1")):
        (post,) = titled(world, news, title)
        assert post.content == f"👑 **<@{world.guest.id}> is the champion of the {kind}!**"
        assert (
            may_ping(world, post) == [world.guest.id]
            and post.attachments
            and is_silent(world, post)
        )
        assert await crowned(world, kind) == [(world.guest.id, 1)]


async def test_a_champion_is_stored_without_a_news_channel(world):
    await rank(world, world.host.id, world.guest.id)
    await until_monday(world)
    assert await crowned(world) == [(world.host.id, 2)] and len(look_ups(world)) <= 2


async def test_a_post_that_is_tried_again_names_the_champion_who_has_the_role(world, news):
    role = await with_a_role(world)
    await rank(world, world.host.id, world.guest.id)
    leave(world, world.host)
    world.env.inject_error("POST", f"/channels/{news.id}/*", status=503, times=None)
    await until_monday(world)
    world.guild.add_member(world.host.user)
    world.env.backend.faults.clear()
    await world.restart()
    await world.wait(601)
    (post,) = titled(world, news, "The week")
    assert may_ping(world, post) == [world.guest.id] and str(world.host.id) not in text(post)
    assert holders(world, role) == {world.guest.id}
    assert await crowned(world) == [(world.guest.id, 1)]


@pytest.mark.parametrize("status", [403, 503])
async def test_a_failed_look_up_costs_nobody_their_title(world, news, status):
    await rank(world, world.host.id, world.guest.id)
    world.env.inject_error("GET", "/guilds/*/members/*", status=status, times=2)
    await until_monday(world)
    await world.wait(60)
    assert await crowned(world) == [(world.host.id, 2)] and titled(world, news, "The week")


@pytest.mark.parametrize("gone", [MOST_CONSIDERED - 1, MOST_CONSIDERED])
async def test_only_the_top_of_the_table_is_asked_about(world, news, gone):
    await rank(world, *range(1000, 1000 + gone), world.host.id)
    await world.confirm(world.admin, "snakesmod season")
    await world.wait(10)
    await world.wait(10)
    expected = [(world.host.id, 1)] if gone < MOST_CONSIDERED else []
    assert await crowned(world, "season") == expected and len(world.posts(news)) == len(expected)
    assert len(look_ups(world)) == MOST_CONSIDERED


async def test_nobody_is_crowned_who_was_erased_or_banned_meanwhile(world):
    await beats(world, world.host, world.guest)
    await world.store.erasure.forget(world.host.id)
    await world.store.servers.ban(world.guild.id, world.guest.id)
    for member in (world.host, world.guest):
        await world.store.champions.crown(Item(world.guild.id, Topic.WEEK, 4), member.id, 1, 0)
    assert await crowned(world) == []


@pytest.mark.parametrize(
    ("language", "kind", "date"),
    [
        ("en", Topic.WEEK, "June 1, 2026"),
        ("en", Topic.MONTH, "June 2026"),
        ("de", Topic.WEEK, "1. Juni 2026"),
        ("pt_BR", Topic.MONTH, "junho de 2026"),
    ],
)
def test_dates_are_written_as_people_read_them(language, kind, date):
    table = FinalTable([Line(5, "@everyone", 4, 0)], [])
    with speaking(language):
        made = period_card(Item(1, kind, 20_605), table, b"").embed
    assert date in made.title and "@everyone" not in made.description


@pytest.mark.parametrize(("second", "explained"), [(4, True), (3, False)])
def test_a_tie_on_the_podium_is_explained(second, explained):
    table = FinalTable([Line(5, "A", 4, 0), Line(6, "B", second, 0)], [])
    made = period_card(Item(1, Topic.WEEK, 20_605), table, b"").embed
    assert ("A tie goes to" in (made.footer.text or "")) is explained
