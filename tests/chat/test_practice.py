"""`/practice`, and Try again in a run's review."""

import re
from dataclasses import replace
from datetime import date

import pytest

from bot.chat.cards.card import custom_id
from bot.chat.cards.practice import packed, unpacked
from bot.chat.cards.run import skill_of
from bot.host.races.closing_times import LONGEST_OVERTIME
from bot.host.races.practice import DAYS_OFFERED, Position
from bot.host.servers import boards
from engine.presets import daily_board
from storage.model.calendar import DAY, date_of
from storage.model.seats import Review
from tests.chat.world import labels, picks, private, text


@pytest.fixture
def dice():
    return None


async def begin(world):
    result = await world.guest.slash(world.channel, "practice")
    assert "**Turn 1:" in private(result)
    return result.response


def day_of(card):
    return date.fromisoformat(re.search(r"Practice · (\S+)", text(card))[1])


async def review_of_a_poor_run(world, run):
    """Returns the review, and the throws that were on offer in each turn."""
    offered = []
    while picks(run):
        offered.append(picks(run))
        run = await world.pick(world.guest, run, min if len(offered) < 12 else max)
    return (await world.click(world.guest, "Review", run)).response, offered


async def try_again(world, review, offered):
    label = labels(review)[0]
    card = (await world.click(world.guest, label, review)).response
    assert picks(card) == offered[int(label.split()[-1]) - 1]
    return card


async def test_it_judges_each_pick_outlasts_a_restart_and_stores_nothing(world):
    card, best, weak = await begin(world), 0, 0
    await world.restart()
    while offered := picks(card):
        card = await world.pick(world.guest, card, min if best + weak < 10 else max)
        was_best = "was the best pick" in text(card)
        was_weak = "Better was" in text(card) or "nearly the best" in text(card)
        assert was_best + was_weak == (len(offered) > 1)
        best, weak = best + was_best, weak + was_weak
    assert weak and re.search(rf"best picks {best}/{best + weak} · Skill \d+", text(card))
    assert not world.posts() and not await world.store.races.live(world.guild.id)
    same = await world.click(world.guest, "Same board", card)
    other = await world.click(world.guest, "Another board", card)
    assert "**Turn 1:" in private(same) and "**Turn 1:" in private(other)
    assert day_of(same.response) == day_of(card) != day_of(other.response)


async def test_boards_and_dice_vary(world):
    cards = [await begin(world) for _ in range(8)]
    assert len({day_of(card) for card in cards}) > 1
    assert len({tuple(label[0] for label in picks(card)) for card in cards}) > 1


async def test_a_daily_opens_only_after_overtime_in_the_last_time_zone(world):
    run = (await world.guest.slash(world.channel, "daily")).response
    review, offered = await review_of_a_poor_run(world, run)
    now = review.message.created_at.timestamp()
    today = int(now // DAY)
    await world.wait((today + 1.5) * DAY + LONGEST_OVERTIME - 30 - now)
    assert date_of(today - 1 - DAYS_OFFERED) < day_of(await begin(world)) < date_of(today)
    card = await world.pick(world.guest, await try_again(world, review, offered))
    assert "stops here" in text(card) and labels(card) == ["Another board"]
    await world.wait(60)
    card = await world.finish(world.guest, await try_again(world, review, offered))
    assert labels(card) == ["Another board", "Same board"]


async def test_try_again_is_one_pick_until_the_race_closes(world):
    await world.run(world.host, "race", minutes=1)
    review, offered = await review_of_a_poor_run(world, await world.enter(world.guest))
    assert [label.split()[-1] for label in labels(review)] == re.findall(
        r"Turn (\d+), on", text(review)
    )
    card = await world.pick(world.guest, await try_again(world, review, offered))
    assert re.search("Better was|best pick", text(card)) and not picks(card)
    await world.wait(61)
    await world.restart()
    card = await world.finish(world.guest, await try_again(world, review, offered))
    assert "**Turn 1:" in private(await world.click(world.guest, "Same board", card))


async def test_a_button_is_refused_if_its_day_now_has_another_board(world):
    card = await begin(world)
    cached = world.bot.services.boards._daily
    cached.update({day: daily_board(day + 1) for day in cached})
    assert "not open for practice" in private(await world.click(world.guest, picks(card)[0], card))


async def test_a_stored_daily_keeps_its_board_if_its_day_now_has_another(world):
    run = (await world.guest.slash(world.channel, "daily")).response
    (race,) = await world.store.races.live(world.guild.id)
    await world.restart()
    services = world.bot.services
    services.boards._daily[race.day] = daily_board(race.day + 1)
    review, offered = await review_of_a_poor_run(world, run)
    await world.daily(world.host)
    assert (await services.races.course(race)).lobby.board == daily_board(race.day)
    await world.wait(2 * DAY)
    await world.finish(world.guest, await try_again(world, review, offered))
    assert "✅ Race 1" in await world.private(world.mod, "verify", game=1)


async def test_older_boards_never_push_todays_out(world, monkeypatch):
    monkeypatch.setattr(boards, "CACHED_DAYS", 2)
    cache = world.bot.services.boards
    today = await cache.of_day(1, 20_800)
    for day in range(20_790, 20_793):
        await cache.of_day(1, day)
    assert await cache.of_day(1, 20_800) is today and len(cache._daily) == 2


async def test_a_finished_daily_shows_skill_and_offers_practice(world):
    ended = await world.daily(world.guest)
    assert re.search(r"Skill \d+", text(ended))
    assert "🎯 Practice" in private(await world.click(world.guest, "Practice", ended))


def test_a_run_with_no_stakes_shows_no_skill():
    review = Review(3, 2, turns_lost=0.8, stakes=5)
    assert [*skill_of(review)] == ["Skill 84"]
    assert [*skill_of(replace(review, stakes=None))] == []


async def test_bans_and_allowed_channels_hold(world):
    card = await begin(world)
    await world.private(world.mod, "snakesmod ban", member=world.guest)
    assert "stopped you" in await world.private(world.guest, "practice")
    assert "stopped you" in private(await world.click(world.guest, picks(card)[0], card))
    await world.private(world.admin, "settings", disallow_channel=world.channel)
    assert "not allowed" in await world.private(world.host, "practice")


@pytest.mark.parametrize("faces", [(2,) * 10, (20,)])
def test_the_longest_position_fits_a_button(faces):
    review = Review(199, 199, 1.2345e12, stakes=2.3456e12)
    position = Position(2**63 - 1, 199, 999, (faces,) * 3, review)
    name = custom_id("try", *packed(position), 2)
    assert len(name) <= 100 and unpacked(*name.split(":")[1:-1]) == position
