"""A Tactics duel's odds, its ending and its review."""

import asyncio
import re

import pytest

from bot.host.games import duels
from bot.host.runtime.workers import Workers
from engine.analysis.duel import solve
from tests.chat.world import labels, private, text


@pytest.fixture
def dice():
    return None


async def play_out(world, host=max, guest=max):
    while (match := await world.match()).live:
        member, choose = ((world.host, host), (world.guest, guest))[match.game.current.id]
        await world.pick(member, world.live, choose)
    return match


def percentages(words):
    return [int(each.replace("−", "-")) for each in re.findall(r"([+−]?\d+)%", words)]


async def test_the_card_shows_each_players_exact_chance(world):
    await world.game(pool=True)
    match = await world.match()
    odds = solve(match.game.board, match.game.rules).odds(match.game)
    assert "chance to win" in text(world.live)
    assert percentages(text(world.live)) == [round(100 * odds[seat]) for seat in match.seated]


@pytest.mark.parametrize("other", ["a third player", "another rule"])
async def test_no_other_game_with_a_pool_has_odds(world, other):
    guests = (world.guest, world.third) if other == "a third player" else ()
    await world.game(*guests, pool=True, bonus=not guests)
    if guests:
        await world.run(world.third, "leave")
    assert "%" not in text(world.live)


async def test_the_ending_and_the_review_tell_luck_from_mistakes(world):
    await world.game(pool=True)
    match = await play_out(world, host=min)
    assert "Turning point: on turn" in text(world.live)
    skills = re.search(r"Skill: HOST \*\*(\d+)\*\* · GUEST \*\*(\d+)\*\*", text(world.live))
    await world.restart()
    asked = await world.click(world.host, "Review")
    assert f"Skill {skills[1]}" in private(asked)
    start, *changes = percentages(private(asked))
    assert start + sum(changes) == pytest.approx(100 * (match.winner == 0), abs=2)
    assert asked.response.attachments[0].filename == "chances.png"
    _graph, *turns = labels(asked.response)
    assert 1 <= len(turns) <= 3
    page = (await world.host.click(asked.response, label=turns[0])).response
    assert f"{turns[0].split(' (')[0]}: you took" in text(page)
    assert page.attachments[0].filename == "board.png" and labels(page) == ["Graph", *turns]
    assert "You began" in text((await world.host.click(page, label="Graph")).response)
    assert "Only" in private(await world.click(world.third, "Review"))


async def test_hard_gives_nothing_away_even_just_after_a_restart(world):
    await world.run(world.host, "newgame", pool=True)
    await world.run(world.host, "addbot", level="hard")
    await world.run(world.host, "start")
    await world.restart()
    match = await play_out(world)
    assert match.seats[1].skill == 100
    assert "picks: **0%**" in private(await world.click(world.host, "Review"))


async def test_picks_that_the_bot_made_for_a_late_player_are_not_theirs(world):
    await world.game(pool=True, timer=10)
    late = (await world.match()).game.current.id
    await world.wait(11)
    await world.run((world.host, world.guest)[1 - late], "leave")
    match = await world.match()
    assert match.seats[late].late_turns == (1,) and match.seats[late].skill is None
    assert "Turning point" not in text(world.live)
    assert "no real mistake" in private(
        await world.click((world.host, world.guest)[late], "Review")
    )


async def test_no_move_waits_for_the_table_and_hard_only_briefly(world, monkeypatch):
    async def slow(*_):
        await asyncio.sleep(3600)

    monkeypatch.setattr(Workers, "run", slow)
    monkeypatch.setattr(duels, "HARD_WAITS", 0)
    await world.run(world.host, "newgame", pool=True, board="kids")
    await world.run(world.host, "addbot", level="hard")
    await world.run(world.host, "start")
    assert "%" not in text(world.live)
    await play_out(world)
    assert "Skill" not in text(world.live) and "Review" in labels(world.live)
