from dataclasses import replace

from bot.picture import draw, is_prepared
from bot.picture.board.backgrounds import Backgrounds
from engine import Board, new_game, preset


def test_a_board_is_prepared_once_drawn_whatever_its_name():
    game = new_game(preset("random", "prepared"))
    assert not is_prepared(game)
    draw(game)
    assert is_prepared(game)
    assert is_prepared(replace(game, board=replace(game.board, name="renamed")))


def test_power_ups_make_another_background(position, look):
    game = position(preset("kids"))
    assert look(game) != look(replace(game, power_ups=()))


def test_the_least_recently_used_board_goes_when_the_budget_is_spent():
    first, second, third = (new_game(Board.of(10, ladders={2: end})) for end in (7, 8, 9))
    backgrounds = Backgrounds(budget=Backgrounds(0).prepare(first).weight * 5 // 2)
    for game in (first, second, first, third):
        backgrounds.prepare(game)
    assert [bool(backgrounds.find(game)) for game in (first, second, third)] == [True, False, True]
