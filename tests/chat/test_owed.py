"""News, log entries, shared runs and race cards, through outages, crashes and refusals."""

import pytest

from bot.host.runtime.bot_time import DAY
from storage import schema
from tests.chat.test_prizes import until_monday
from tests.chat.world import labels, text


@pytest.fixture
async def log(world):
    channel = world.guild.create_text_channel("log")
    await world.private(world.admin, "settings", log_channel=channel)
    return channel


def refuse_posts(world, channel, status=503, code=0):
    path = f"/channels/{channel.id}/messages"
    world.env.inject_error("POST", path, status=status, code=code, times=None)


def entries(world, log):
    """All but the first, which tells of choosing the log channel."""
    return [text(each) for each in world.posts(log)[1:]]


async def stored(world):
    return await world.store.database.rows(schema.news.select())


async def lose_the_cards_id(world):
    await world.store.database.change(schema.races.update().values(card_id=None))


async def test_the_weeks_post_outlasts_an_outage(world):
    news = world.guild.create_text_channel("news")
    await world.private(world.admin, "settings", news_channel=news)
    await world.host_wins()
    refuse_posts(world, news)
    await until_monday(world)
    before = len(world.requests())
    await world.wait(3600)
    assert len(world.requests(before)) < 15  # The waits grow to ten minutes.
    world.env.backend.faults.clear()
    await world.wait(601)
    (week,) = world.posts(news)
    assert f"<@{world.host.id}> is the champion of the week" in text(week)


async def test_a_post_that_is_refused_for_good_is_reported_and_not_tried_again(world, log):
    await world.run(world.host, "race", board="kids", finish="any", minutes=1)
    await world.finish(world.guest)
    refuse_posts(world, world.channel, 403, 50013)
    await world.wait(70)
    (report,) = entries(world, log)
    assert f"could not post a result or news in <#{world.channel.id}>" in report
    assert "50013" in report and await stored(world) == []


async def test_log_entries_outlast_an_outage_and_a_crash_in_their_order(world, log):
    refuse_posts(world, log)
    await world.host_wins()
    await world.game()
    await world.run(world.mod, "pause", reason="lunch")
    await world.private(world.mod, "snakesmod ban", member=world.third)
    await world.run(world.mod, "endgame")
    await world.run(world.host, "race")
    await world.enter(world.guest)
    await world.run(world.mod, "unseat", player=world.guest)
    for command in ("pause", "resume", "endgame"):
        await world.run(world.mod, command)
    await world.private(world.mod, "snakesmod unban", member=world.third)
    await world.confirm(world.mod, "snakesmod void", game=1)
    await world.confirm(world.admin, "snakesmod reset", member=world.host)
    await world.confirm(world.admin, "snakesmod season")
    await world.private(world.admin, "settings", timer=30)
    await world.private(world.mod, "boards add", name="ours", file=("b.txt", b"4 -> 14"))
    await world.restart(downtime=600)
    world.env.backend.faults.clear()
    await world.wait(61)
    assert " ".join(each.split()[1] for each in entries(world, log)) == (
        "paused banned ended took paused resumed ended let voided removed started changed added"
    )
    assert entries(world, log)[0].endswith(":R>\nReason: lunch")


async def test_forgetme_takes_a_member_out_of_waiting_entries_but_hides_no_act(world, log):
    refuse_posts(world, log)
    await world.confirm(world.admin, "snakesmod reset", member=world.guest, reason="alt of Sam")
    await world.private(world.mod, "snakesmod ban", member=world.third, reason="rude")
    for member in (world.guest, world.mod):
        await world.confirm(member, "forgetme")
    left = str(await stored(world))
    assert not any(str(each) in left for each in (world.guest.id, world.mod.id, "Sam", "rude"))
    world.env.backend.faults.clear()
    await world.wait(20)
    assert entries(world, log) == [
        f"<@{world.admin.id}> removed A former player's results.",
        f"A former player banned <@{world.third.id}> from playing.",
    ]


async def test_an_entry_is_kept_a_week_at_most_even_if_the_bot_is_removed(world, log):
    refuse_posts(world, log)
    await world.private(world.mod, "snakesmod ban", member=world.third, reason="rude")
    del world.env.backend.guilds[world.guild.id]
    await world.restart()
    await world.wait(7 * DAY - 10)
    assert [row.reason for row in await stored(world)] == ["rude"]
    await world.wait(20)
    assert await stored(world) == []


async def test_a_damaged_entry_holds_up_no_other(world, log):
    refuse_posts(world, log)
    await world.private(world.mod, "snakesmod ban", member=world.third)
    await world.store.database.change(schema.news.update().values(details=b"{"))
    await world.private(world.mod, "snakesmod unban", member=world.third)
    world.env.backend.faults.clear()
    await world.wait(20)
    (entry,) = entries(world, log)
    assert "play again" in entry


async def test_a_share_in_an_outage_is_accepted_and_posted_after_a_crash(world):
    run = await world.daily(world.guest)
    refuse_posts(world, world.channel)
    assert "Share" in labels((await world.guest.click(run, label="Share")).response)
    await world.restart()
    world.env.backend.faults.clear()
    await world.wait(20)
    (line,) = world.posts()
    assert line.content.startswith("🏃 GUEST")


async def test_a_share_that_is_refused_for_good_can_be_made_again(world, log):
    refuse_posts(world, world.channel, 403, 50001)
    await world.guest.click(await world.daily(world.guest), label="Share")
    assert "could not post" in entries(world, log)[0]
    world.env.backend.faults.clear()
    await world.guest.click(await world.daily(world.guest), label="Share")
    assert len(world.posts()) == 1


async def test_a_waiting_share_is_dropped_by_forgetme(world):
    refuse_posts(world, world.channel)
    await world.guest.click(await world.daily(world.guest), label="Share")
    await world.confirm(world.guest, "forgetme")
    world.env.backend.faults.clear()
    await world.wait(20)
    left = await stored(world)
    # The daily's points have made the ends of its week and month owed, which name nobody.
    assert {row.kind for row in left} == {"week", "role", "month"}
    assert world.posts() == [] and str(world.guest.id) not in str(left)


async def test_a_closed_races_card_whose_id_was_lost_is_mended_by_a_press(world):
    await world.run(world.host, "race", minutes=1)
    await lose_the_cards_id(world)
    await world.restart()
    await world.run(world.mod, "endgame")
    await world.wait(30)
    card = world.posts()[0]
    await world.click(world.guest, "Play", card)
    await world.wait(10)
    assert "ended, with no result" in text(world.posts()[0]) and labels(world.posts()[0]) == []


async def test_a_card_that_was_replaced_after_a_crash_loses_play_when_pressed(world):
    await world.run(world.host, "race", minutes=1)
    await lose_the_cards_id(world)
    await world.restart()
    await world.wait(10)
    lost, _new = world.posts()
    await world.click(world.guest, "Play", lost)
    await world.wait(10)
    assert [labels(each) for each in world.posts()] == [[], ["Play"]]


async def test_a_paused_race_ends_if_its_channel_was_deleted_while_the_bot_was_off(world):
    doomed = world.guild.create_text_channel("doomed")
    for where in (world.channel, doomed):
        await world.wait(60)
        await world.run(world.host, "race", where)
        await world.run(world.mod, "pause", where)
    await world.wait(10)
    del world.env.backend.channels[doomed.id]
    world.env.backend.get_guild(world.guild.id).channel_ids.remove(doomed.id)
    world.env.inject_error("GET", "/channels/*", status=503)
    await world.restart()
    await world.wait(70)
    (left,) = await world.store.races.live(world.guild.id)
    assert left.place.channel_id == world.channel.id
