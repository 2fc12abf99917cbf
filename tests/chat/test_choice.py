"""Throw twice, keep one, as players meet it."""

import json
import re

import pytest

from bot.host.archive import game_record
from bot.text.picks import label
from engine import Dice, PowerUp, Rules
from engine.analysis.best_play import BestPlay
from tests.chat.world import labels, private, text
from tests.engine.test_choice import offered


@pytest.mark.parametrize(
    ("game", "shown"),
    [
        (offered(23, 3, 5), ["3 → 26", "5 → 🪜 84"]),
        (offered(97, 2, 4), ["2 → 99"]),
        (offered(13, 3, 4, held=(PowerUp.SHIELD,), power_ups=True), ["3 → 🛡️ 16", "4 → 17"]),
        (offered(96, 5, 6), ["5 → ↩️ 99", "6 → 🐍 78"]),
        (offered(99, 1, 4, finish="exact"), ["1 → 100", "4 → 99"]),
        (offered(22, (1, 2), (3, 3), dice="2d6"), ["1 + 2 → 25", "3 + 3 → 🪜 84"]),
        (
            offered(22, 1, 2, held=(PowerUp.DOUBLE,), power_ups=True),
            ["1 → 23", "2 → 24", "1 ×2 → 24", "2 ×2 → 26"],
        ),
    ],
)
def test_a_pick_is_labelled_with_its_throw_and_its_end(game, shown):
    assert [label(game, pick) for pick in game.picks] == shown


async def test_a_pick_is_one_click_and_one_request_and_survives_waiting(world):
    world.dice.load((3, 4), (2, 5))
    await world.game(choice=True)
    offer = ["3 → 3", "4 → 🪜 14"]
    assert labels(world.live) == offer and "HOST to pick a throw" in text(world.live)
    await world.run(world.host, "pause")
    await world.restart()
    await world.run(world.host, "resume")
    await world.wait(16)
    assert labels(world.live) == labels(world.pings[0]) == offer
    await world.click(world.host, offer[1], world.pings[0])
    assert "HOST took 4: 0 → 4 🪜 14" in text(world.live)
    before = len(world.requests())
    await world.click(world.guest, "2 → 2")
    assert world.requests(before) == [("POST", "interactions")]
    assert not re.search("best|lost|luck", text(world.live))


async def test_roll_takes_a_total_or_asks_privately(world):
    world.dice.load((3, 4), (2, 5), (6, 6), (1, 2))
    await world.game(choice=True)
    assert "not on offer" in await world.private(world.host, "roll", keep=5)
    assert "HOST took 3" in await world.run(world.host, "roll", keep=3)
    asked = await world.guest.slash(world.channel, "roll")
    assert "Keep one" in private(asked)
    done = await world.guest.click(asked.response, label="5 → 5")
    assert "Done" in text(done.response) and "GUEST took 5" in text(world.live)
    assert len(world.posts()) == 2 and "HOST took 6" in await world.run(world.host, "roll")


async def test_the_bot_keeps_the_furthest_throw_for_a_late_player(world):
    world.dice.load((6, 1))
    await world.game(choice=True)
    await world.wait(61)
    assert "HOST took 1: 0 → 1 🪜 38" in text(world.live)


async def test_computers_show_their_level_and_keep_it_in_a_rematch(world):
    await world.private(world.admin, "settings", choice=True)
    await world.run(world.host, "newgame")
    assert "Snail Bot (easy)" in await world.run(world.host, "addbot", level="easy")
    world.dice.load((2, 2), (1, 5))
    await world.run(world.host, "start")
    await world.click(world.host, "2 → 2")
    assert "Snail Bot took 5" in text(world.live) and "(easy) · square **5**" in text(world.live)
    await world.run(world.mod, "endgame")
    await world.click(world.host, "Rematch")
    assert "Snail Bot (easy)" in text(world.live)


@pytest.mark.parametrize("dice", [None])
@pytest.mark.parametrize("rules", [{"bonus": True}, {"bump": True, "power_ups": True}])
async def test_a_game_ends_with_a_review_that_adds_up_and_it_verifies(world, rules):
    await world.run(world.host, "newgame", choice=True, board="kids", **rules)
    await world.run(world.host, "addbot", level="hard")
    await world.run(world.host, "start")
    while (match := await world.match()).live:
        await world.click(world.host, labels(world.live)[-1])
    end, written = world.live, (await world.third.slash(world.channel, "verify")).response
    data = json.loads(await written.attachments[0].read())
    assert "✅" in text(written) and data["format"] == 5
    next(e for e in data["events"] if e["event"] == "ThrowDiscarded")["faces"] = [7]
    with pytest.raises(game_record.Unverified, match="Roll 1"):
        game_record.verify(json.dumps(data).encode())
    stats = await world.run(world.host, "stats")
    assert f"Against computers\n{int(match.winner == 0)} win" in stats and "no ranked game" in stats
    if "bump" in rules:
        assert "Review" not in labels(end) and "Best picks" not in stats
        return
    mine, hard, winner = (match.seats[seat].review for seat in (0, 1, match.winner))
    par = BestPlay(match.game.board, Rules(dice=Dice(), bonus=True, choice=True)).par
    assert match.game.current.turns == pytest.approx(par + winner.turns_lost - winner.luck)
    assert not hard or (hard.best_picks, hard.turns_lost) == (hard.picks, 0)
    assert "turns lost" not in text(end)
    highlights = private(await world.click(world.third, "Highlights", end))
    assert f"HOST: best picks {mine.best_picks}/{mine.picks} · " in highlights
    assert "turns lost 0.0" not in highlights
    review = private(await world.click(world.host, "Review", end))
    assert len(mine.costliest) == min(3, mine.picks - mine.best_picks)
    assert review.count("Better was") == sum(slip.turns_lost >= 0.15 for slip in mine.costliest)
    assert "Only its players" in private(await world.click(world.third, "Review", end))
    assert not mine.picks or f"({mine.best_picks}/{mine.picks})" in stats


async def test_a_review_lists_the_costliest_pick_and_what_was_better(world):
    world.dice.load((1, 2), (3, 3), (3, 3))
    await world.game(choice=True)
    await world.click(world.host, "2 → 2")
    await world.run(world.guest, "leave")
    review = private(await world.click(world.host, "Review"))
    assert re.search(
        r"Turn 1, on 0: you took \*\*2 → 2\*\*. Better was \*\*1 → 🪜 38\*\*.\n"
        r"The 2 took you past the ladder on 1. The 1 would have reached it. "
        r"Your pick cost about [34] turns",
        review,
    )
    assert "Par in a race: 10.33 turns" in await world.private(
        world.host, "boards show", name="classic"
    )


async def test_both_throws_count_as_dice_and_the_bots_pick_is_not_the_players(world):
    world.dice.load((6, 1))
    await world.game(choice=True)
    await world.wait(61)
    assert (await world.match()).seats[0].luck.faces == (1, 0, 0, 0, 0, 1)
    await world.run(world.guest, "leave")
    for player in (world.host, world.guest):
        assert "no pick" in private(await world.click(player, "Review"))


async def test_keep_in_a_game_without_choice_says_so(world):
    await world.game()
    assert "no throws to pick from" in await world.private(world.host, "roll", keep=3)
