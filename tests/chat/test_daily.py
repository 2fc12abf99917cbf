"""The race of the day, and its news."""

import re
from collections import Counter

import pytest

from engine import analyse, board_warnings
from engine.presets import daily_board
from tests.chat.world import labels, picks, private, text

DAY = 86_400


@pytest.fixture
def dice():
    return None


async def past_midnight(world, seconds=700):
    await world.wait(DAY - world.env.now().timestamp() % DAY + seconds)


def test_each_day_has_a_new_sound_board_with_jumps_all_over():
    boards = [daily_board(day) for day in range(20_800, 20_803)]
    assert len(set(boards)) == len(boards) and boards[0] == daily_board(20_800)
    for board in boards:
        assert 20 <= analyse(board).expected_rolls <= 50 and not board_warnings(board)
        ends = [end for jump in board.jumps for end in (jump.start, jump.end)]
        bands = Counter((end - 1) // 20 for end in ends)
        assert len(bands) == 5 and min(bands.values()) >= 3


async def test_two_days_with_a_streak_a_share_and_the_news(world):
    news = world.guild.create_text_channel("news")
    await world.private(world.admin, "settings", news_channel=news, allow_channel=world.channel)
    await past_midnight(world)
    await world.daily(world.third)
    run = await world.daily(world.guest)
    midnight = int(world.env.now().timestamp() // DAY + 1) * DAY
    assert text(run).endswith(
        f"of 2.\n🔥 1 day in a row\n⏳ The next daily opens <t:{midnight}:R>."
    )
    assert re.search(r"\n🥇.*\n🥈", private(await world.click(world.guest, "Standings", run)))
    assert world.posts() == []
    again = await world.daily(world.guest)
    await world.guest.click(run, label="Share")
    assert "already shared" in private(await world.guest.click(again, label="Share"))
    (line,) = world.posts()
    assert re.fullmatch(
        r"🏃 GUEST · Race 1 · daily, [\d-]+\n[🟩🟨⬜🪜🐍⋯]+\n"
        r"\*\*\d+ turns\*\* · ⛳ Par \d+ · \*\*(on|\d+ over|\d+ under) par\*\*\n🔥 1 day in a row",
        line.content,
    )
    assert "**Turn 1" in private(await world.click(world.mod, "Play", line))
    assert line.reference is None

    late = (await world.host.slash(world.channel, "daily")).response
    await past_midnight(world, 1)
    late = await world.pick(world.host, late)
    assert not picks(late)
    assert "next daily" not in text(late) and labels(late)[-1] == "Play today's race"
    await world.click(world.host, "Share", late)
    assert "Did not finish" in text(world.posts()[-1]) and "square" not in text(world.posts()[-1])
    await world.restart(downtime=3600)
    await world.wait(1)
    await world.restart()
    await world.wait(60)
    (result,) = world.posts(news)
    assert "4 ran, and 2 finished" in text(result) and labels(result)[0] == "Play today's race"
    run = (await world.click(world.guest, "Play today's race", result)).response
    assert "Turn 1" in text(run) and "2 days in a row" in text(await world.finish(world.guest, run))
    for _ in range(2):  # One missed day is forgiven.
        await past_midnight(world)
        assert "2 days in a row" in await world.run(world.guest, "stats")
    await past_midnight(world)
    assert "in a row" not in await world.run(world.guest, "stats")
    # Nobody played on the last days. A week or a month may have ended too, with a post of its own.
    assert len([post for post in world.posts(news) if "👑" not in post.content]) == 2
    assert "✅ Race 1" in await world.private(world.mod, "verify", game=1)


async def test_a_news_channel_must_take_embeds(world):
    news = world.guild.create_text_channel("news")
    await world.private(world.admin, "settings", news_channel=news)
    world.deny(world.bot_id, news, embed_links=True)
    assert "news channel are being lost" in await world.private(world.admin, "settings")
    assert "Embed Links" in await world.private(world.admin, "settings", news_channel=news)
    assert "News channel:** None" in await world.private(
        world.admin, "settings", clear="news_channel"
    )
