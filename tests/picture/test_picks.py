from dataclasses import replace
from random import Random

import numpy as np
import pytest

from bot.picture import draw
from bot.picture.canvas.colours import TOKEN_COLOURS
from bot.picture.canvas.grid import HEIGHT, WIDTH, grid_for
from bot.picture.canvas.sprites import Stamp, stamped
from bot.picture.moves.picks import Mark, mark_stamps, marks_of
from bot.picture.moves.tray import tray_stamps
from bot.picture.players.placement import arrange
from bot.picture.players.tokens import token_sprite
from engine import PRESET_NAMES, Board, Dice, Phase, Player, PowerUp, Rules, new_game, preset
from engine.power_ups import place_power_ups
from tests.picture.test_still import coloured, on_square, within

CLASSIC = preset("classic")


def offering(board, squares, *throws, turn=0, held=(), **rules):
    players = tuple(Player(token, token, at, held) for token, at in enumerate(squares))
    rules = Rules(choice=len(throws) == 2, pool=len(throws) == 3, power_ups=bool(held), **rules)
    game = replace(new_game(), board=board, rules=rules, phase=Phase.PLAYING)
    return replace(game, players=players, turn=turn, throws=throws)


def covered(stamps):
    return stamped(np.zeros((HEIGHT, WIDTH), np.uint8), stamps) != 0


@pytest.mark.parametrize("turn", range(6))
def test_both_ends_are_marked_in_the_colour_of_the_player_on_turn(turn, rgb):
    game = offering(CLASSIC, [23] * 6, (3,), (5,), turn=turn)
    plain, marked = rgb(draw(replace(game, throws=()))), rgb(draw(game))
    added = coloured(marked, TOKEN_COLOURS[turn]) & (plain != marked).any(axis=-1)
    assert {at for at in range(1, 101) if on_square(added, 100, at).sum() > 400} == {26, 84}


def test_picks_that_end_alike_are_one_and_a_double_adds_its_own():
    assert marks_of(offering(CLASSIC, [0, 0], (2,), (2,))) == [Mark(2, 2, False)]
    game = offering(Board(), [10, 0], (2,), (3,), held=(PowerUp.DOUBLE,))
    assert marks_of(game) == [(12, 2, False), (13, 3, False), (14, 2, True), (16, 3, True)]


def test_two_throws_that_end_on_one_square_are_both_marked():
    game = offering(Board.of(snakes={15: 12}), [10, 0], (2,), (5,))
    assert len(game.picks) == 1
    assert marks_of(game) == [(12, 2, False), (12, 5, False)]


def test_the_marks_depend_on_the_throws_but_not_on_their_order(rgb):
    games = [offering(CLASSIC, [23, 0], *t) for t in (((3,), (5,)), ((5,), (3,)), ((2,), (5,)))]
    first, swapped, other = (rgb(draw(game))[:, 64:].tobytes() for game in games)
    assert first == swapped != other


def test_a_paused_game_has_no_marks(look):
    game = replace(offering(CLASSIC, [23, 0], (3,), (5,)), phase=Phase.PAUSED)
    assert look(game) == look(replace(game, throws=()))


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("size", [10, 25, 100, 400])
def test_in_a_crowd_no_badge_is_lost_and_no_token_or_marked_number_is_hidden(size, count):
    random, grid = Random(size), grid_for(size)
    for _ in range(30):
        near = random.choice([0, random.randrange(size), size - 4])
        squares = [min(size - 1, near + random.randrange(5)) for _ in range(6)]
        throws = [(random.randint(1, 4),) for _ in range(count)]
        rules = {"held": (PowerUp.DOUBLE,), "six_to_start": True, "turn": random.randrange(6)}
        game = offering(Board(size), squares, *throws, **rules)
        picks = marks_of(game)
        frames, stamps = mark_stamps(grid, game, picks, dict(enumerate(squares)))
        marks = covered(frames + stamps)
        assert not any(within(marks, *grid.number_box(p.square)).any() for p in picks if p.square)
        places, _ = arrange(grid, dict(enumerate(squares)), badges=[p.square for p in picks])
        tokens = covered(Stamp.around(at, token_sprite(n, s)) for n, (at, s) in places.items())
        badges = sum(covered([badge]).astype(np.uint8) for badge in stamps)
        assert len(stamps) == len(picks)
        assert badges.max() == 1 and not badges[tokens].any()
        assert not badges[covered(tray_stamps(game))].any()


@pytest.mark.parametrize(("rule", "most"), [("choice", 80_000), ("pool", 86_000)])
@pytest.mark.parametrize("name", PRESET_NAMES)
def test_a_preset_stays_under_its_size(name, rule, most, played):
    rules = Rules(dice=Dice.parse("2d6"), power_ups=True, **{rule: True})
    for outcome in played(new_game(preset(name, 1), rules), 6)[7:60:3]:
        assert len(draw(*outcome)) <= most


def badges_stand_on_their_squares(game, with_faces=()):
    grid, marks = grid_for(game.board.size), marks_of(game)
    squares = {player.token: player.square for player in game.players}
    _, badges = mark_stamps(grid, game, marks, squares, with_faces)
    shares = (
        on_square(covered([badge]), grid.size, mark.square).sum() / covered([badge]).sum()
        for mark, badge in zip(marks, badges, strict=True)
    )
    return min(shares) > 0.5


@pytest.mark.parametrize("with_faces", [(), (0, 1)])
@pytest.mark.parametrize("size", [25, 100, 200])
def test_a_badge_shares_its_square_with_a_rival(size, with_faces):
    for start in range(1, size - 6, size // 25):
        game = offering(Board(size), [start, start + 3], (2,), (3,), (4,))
        assert badges_stand_on_their_squares(game, with_faces)


@pytest.mark.parametrize(
    "game",
    [
        offering(Board.of(snakes={15: 12}), [10, 0], (2,), (5,)),
        offering(Board.of(snakes={15: 12, 16: 12}), [10, 0], (2,), (5,), (6,)),
        offering(Board(), [10, 12, 12], (2,), (5,)),
        offering(Board(400), [205, 0], (2,), (3,), (5,)),
    ],
    ids=["two together", "three together", "two rivals", "smallest squares"],
)
def test_a_badge_stands_on_its_square_where_room_is_short(game):
    assert badges_stand_on_their_squares(game)


@pytest.mark.parametrize("size", [25, 100, 200])
def test_a_badge_stands_beside_a_power_up(size, rgb):
    board, grid = Board(size), grid_for(size)
    for square, _ in place_power_ups(board):
        game = offering(board, [square - 1, 0], (1,), (1,))
        game = replace(game, power_ups=place_power_ups(board))
        changed = (rgb(draw(game)) != rgb(draw(replace(game, throws=())))).any(axis=-1)
        reach = grid.unit * (0.2 + 0.2j)
        assert not within(changed, grid.spot(square) - reach, grid.spot(square) + reach).any()
        assert badges_stand_on_their_squares(game)
