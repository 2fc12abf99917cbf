"""Take one of three throws, as players meet it."""

import json
import re
from dataclasses import replace

import pytest

from bot.chat.cards.play import roll_buttons
from engine import PowerUp, SeededRoller
from storage import schema
from tests.chat.world import labels, picks, private, text


async def test_a_pick_is_one_request_and_everyone_sees_what_was_left(world):
    world.dice.load(3, 4, 6, 2, 6)
    await world.game(pool=True)
    assert labels(world.live) == ["3 → 3", "4 → 🪜 14", "6 → 6"]
    assert "HOST to pick a throw" in text(world.live) and "Left over" not in text(world.live)
    before = len(world.requests())
    await world.click(world.host, "4 → 🪜 14")
    assert world.requests(before) == [("POST", "interactions")]
    assert "HOST took 4: 0 → 4 🪜 14 · left 3 and 6" in text(world.live)
    await world.run(world.host, "pause")
    await world.restart()
    await world.run(world.host, "resume")
    assert "Left over: 3 and 6 · New: **2**" in text(world.live)
    assert labels(world.live) == ["3 → 3", "6 → 6", "2 → 2"]
    await world.click(world.guest, "3 → 3")
    assert labels(world.live) == ["6 → 20", "2 → 🐍 6"]
    seats = (await world.match()).seats
    assert [seats[n].luck.faces for n in (0, 1)] == [(0, 0, 1, 1, 0, 1), (0, 1, 0, 0, 0, 0)]


async def test_roll_takes_a_total_or_asks_privately(world):
    world.dice.load(3, 5, 3, 2, 5, 5)
    await world.game(pool=True)
    assert "not on offer" in await world.private(world.host, "roll", keep=2)
    assert "HOST took 3" in await world.run(world.host, "roll", keep=3)
    asked = await world.guest.slash(world.channel, "roll")
    assert private(asked) and labels(asked.response) == ["5 → 5", "3 → 3", "2 → 2"]
    await world.guest.click(asked.response, label="2 → 2")
    assert "HOST took 3" in await world.run(world.host, "roll", keep=3)
    assert "GUEST took 5" in await world.run(world.guest, "roll")  # Three 5s are one pick.


async def test_a_late_player_gets_the_furthest_throw_and_a_leaver_hands_the_pool_on(world):
    await world.private(world.admin, "settings", pool=True)
    world.dice.load(6, 1, 3, 5)
    await world.game(world.guest, world.third)
    await world.wait(61)
    assert "HOST took 1: 0 → 1 🪜 38 · left 6 and 3" in text(world.live)
    await world.run(world.guest, "leave")
    assert "THIRD to pick" in text(world.live) and labels(world.live) == ["6 → 6", "3 → 3", "5 → 5"]


async def test_with_a_double_all_six_picks_have_a_button(world):
    world.dice.load(1, 2, 3, 5)
    await world.game(pool=True, power_ups=True)
    match = await world.match()
    holder = replace(match.game.current, square=40, held=(PowerUp.DOUBLE,))
    game = replace(match.game, players=(holder, match.game.players[1]))
    made = [button.label for button in roll_buttons(replace(match, game=game))]
    assert made == ["1 → 41", "2 → 42", "3 → 43", "1 ×2 → 42", "2 ×2 → 44", "3 ×2 → 46"]


@pytest.mark.parametrize("dice", [None])
async def test_a_game_against_hard_ends_with_no_review_and_verifies(world):
    await world.run(world.host, "newgame", pool=True, board="kids", bonus=True)
    assert "Owl Bot (hard)" in await world.run(world.host, "addbot", level="hard")
    await world.run(world.host, "start")
    while (await world.match()).live:
        await world.pick(world.host, world.live)
    assert "Review" not in labels(world.live) and "best picks" not in text(world.live)
    written = (await world.third.slash(world.channel, "verify")).response
    assert "✅" in text(written)
    assert json.loads(await written.attachments[0].read())["rules"]["pool"]


@pytest.mark.parametrize("dice", [None])
async def test_no_later_throw_is_stored_or_shown(world):
    await world.game(pool=True, dice="d20")
    for _ in range(3):
        match = await world.match()
        roller, rolls = SeededRoller(match.seed, str(match.start_id)), match.game.rolls
        due = sorted(roller.roll(match.game.rules.dice, n)[0] for n in range(1, rolls + 4))
        shown = text(world.live)
        taken = map(int, re.findall(r"took (\d+)", shown))
        assert sorted([*taken, *sum(match.game.throws, ())]) == due
        offered = {int(label.split()[0]) for label in labels(world.live)}
        assert offered == set(sum(match.game.throws, ())) and match.seed not in shown
        for move in await world.store.database.rows(schema.moves.select()):
            for event in json.loads(move.events):
                assert set(sum(event.get("throws", []), event.get("faces", []))) <= set(due)
        await world.pick((world.host, world.guest)[match.game.current.id], world.live, min)


async def test_a_race_and_its_final_are_played_with_the_pool(world):
    await world.run(world.host, "race", board="kids", minutes=1, final=True)
    world.dice.load(1, 3, 4, 5)
    run = await world.enter(world.guest)
    assert picks(run) == ["1 → 1", "3 → 3", "4 → 4"]
    run = await world.pick(world.guest, run)
    assert "Left over: 1 and 3 · New: **5**" in text(run)
    await world.finish(world.guest, run)
    await world.finish(world.third)
    await world.wait(61)
    for member in (world.guest, world.third):
        world.dice.queue.clear()
        world.dice.load(1, 3, 4)
        await world.click(member, "Join")
    assert picks(world.live) == ["1 → 1", "3 → 3", "4 → 4"]
    written = (await world.host.slash(world.channel, "verify", game=1)).response
    assert json.loads(await written.attachments[0].read())["format"] == 6
