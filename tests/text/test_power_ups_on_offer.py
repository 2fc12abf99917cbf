from dataclasses import replace

from bot.text.picks import label
from bot.text.position import on_offer
from engine import Board, PowerUp
from tests.picture.test_picks import offering

POWER_UPS = ((12, PowerUp.SHIELD), (13, PowerUp.DOUBLE))


def choosing(*held):
    game = offering(Board(), [10, 0], (2,), (3,), (4,), held=held)
    return replace(game, power_ups=POWER_UPS, rules=replace(game.rules, power_ups=True))


def test_the_button_and_the_description_say_what_a_pick_collects():
    game = choosing()
    assert [label(game, pick) for pick in game.picks] == ["2 → 12 +🛡️", "3 → 13 +⚡", "4 → 14"]
    assert "2 ends on 12 (a Shield), 3 ends on 13 (a Double), 4 ends on 14." in next(on_offer(game))


def test_nothing_is_promised_to_full_hands():
    game = choosing(PowerUp.SHIELD, PowerUp.SHIELD)
    assert [label(game, pick) for pick in game.picks] == ["2 → 12", "3 → 13", "4 → 14"]
