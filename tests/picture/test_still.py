import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageColor

from bot.picture import TOKEN_SYMBOLS, draw
from bot.picture.board.artwork import paint_board
from bot.picture.board.backgrounds import BACKGROUNDS
from bot.picture.canvas.colours import INK, TOKEN_COLOURS, WHITE
from bot.picture.canvas.grid import grid_for
from bot.picture.canvas.palette import nearest, palette
from bot.picture.canvas.sprites import stamped
from bot.picture.players.placement import token_stamps
from bot.picture.still import position_stamps
from engine import PRESET_NAMES, Board, Phase, Rules, events, new_game, preset

CLASSIC = preset("classic")
EVERYTHING = Rules(bump=True, power_ups=True, bonus=True)


def coloured(picture, colour):
    return (picture == ImageColor.getrgb(colour)).all(axis=-1)


def within(picture, start, end):
    return picture[round(start.imag) : round(end.imag), round(start.real) : round(end.real)]


def on_square(picture, size, square):
    grid = grid_for(size)
    return within(picture, grid.corner(square), grid.corner(square) + grid.extent)


def squares_changed(before, after, size):
    changed = (before != after).any(axis=-1)
    return {at for at in range(1, size + 1) if on_square(changed, size, at).any()}


def test_an_empty_lobby_is_a_sound_png():
    png = draw(new_game())
    image = Image.open(BytesIO(png))
    assert (image.format, image.size) == ("PNG", (800, 600))
    image.verify()
    # Pillow stops at the last pixel; zlib also checks the checksum that was put together.
    assert len(zlib.decompress(png[png.index(b"IDAT") + 4 : -16])) == 801 * 600


def test_there_are_six_symbols():
    assert len(set(TOKEN_SYMBOLS)) == len(TOKEN_COLOURS) == 6


@pytest.mark.parametrize("name", PRESET_NAMES)
def test_the_quick_way_gives_the_same_pixels_as_drawing_afresh(name, played, rgb):
    lobby = new_game(preset(name, 1), EVERYTHING)
    original = np.asarray(paint_board(lobby.board, lobby.power_ups)[0])
    board = nearest(original)
    assert abs(palette()[board].astype(int) - original).mean() < 1
    outcomes = played(lobby, 6)
    for game, move in outcomes[:: -len(outcomes) // 8]:
        png = draw(game, move)
        plain = stamped(board, position_stamps(BACKGROUNDS.prepare(game), game, move))
        assert np.array_equal(rgb(png), palette()[plain])
        assert len(png) <= 80_000


@pytest.mark.parametrize("name", PRESET_NAMES)
def test_a_preset_stays_under_80_kb_when_a_move_touches_all_of_it(name, position):
    board = preset(name, 1)
    game = position(board, [board.size * n // 6 + 2 for n in range(6)], Phase.PLAYING)
    move = [
        events.DiceRolled("p0", (6, 6)),
        events.PlayerMoved("p0", 0, 24),
        *(events.SnakeHit("p0", jump.start, jump.end) for jump in board.jumps[-3:]),
        events.PlayerBumped("p1", board.size - 1, 0),
    ]
    assert len(draw(game, move)) <= 80_000


@pytest.mark.parametrize(
    ("size", "jumps"), [(10, 4), (37, 9), (100, 30), (150, 20), (399, 20), (400, 60), (400, 330)]
)
def test_any_board_stays_under_100_kb_and_shows_every_number(size, jumps, scattered, position, rgb):
    board = scattered(size, jumps)
    game = position(board, [size // 3] * 3 + [size - 1] * 3, Phase.PLAYING)
    chain = [events.SnakeHit("p0", jump.start, jump.end) for jump in board.jumps]
    assert len(draw(game, [events.PlayerMoved("p0", 0, min(size, 40)), *chain])) <= 100_000

    bare = coloured(rgb(draw(position(Board(size)))), INK)
    busy = coloured(rgb(draw(position(board))), INK)
    for square in range(1, size + 1):
        box = grid_for(size).number_box(square)
        digits = within(bare, *box)
        assert digits.sum() > 8
        assert within(busy, *box)[digits].mean() > 0.85


def test_each_token_is_on_its_square_and_nowhere_else(position, rgb):
    squares = (3, 17, 40, 55, 82, 99)
    empty, picture = (rgb(draw(position(Board(), at))) for at in ((), squares))
    added = (empty != picture).any(axis=-1)
    for colour, square in zip(TOKEN_COLOURS, squares, strict=True):
        token = coloured(picture, colour) & added
        assert on_square(token, 100, square).sum() == token.sum() > 300


@pytest.mark.parametrize("size", [10, 100, 150, 400])
@pytest.mark.parametrize("square", [0, 1, 7, -1])
def test_six_tokens_on_one_square_all_show(size, square, position, rgb):
    empty, picture = (rgb(draw(position(Board(size), [square % size] * n))) for n in (0, 6))
    added = (empty != picture).any(axis=-1)
    for colour in TOKEN_COLOURS:
        assert (coloured(picture, colour) & added).sum() > 100


@pytest.mark.parametrize("count", range(1, 7))
def test_tokens_leave_their_squares_number_readable(count, position, rgb):
    box = grid_for(100).number_box(88)
    empty, picture = (rgb(draw(position(Board(), [88] * n))) for n in (0, count))
    digits = coloured(within(empty, *box), INK)
    assert coloured(within(picture, *box), INK)[digits].mean() > 0.95


@pytest.mark.parametrize("size", [10, 25, 100, 400])
@pytest.mark.parametrize("on_turn", [False, True])
def test_white_parts_a_token_from_a_ground_of_its_own_colour(size, on_turn):
    grid, square = grid_for(size), size // 2
    spot = grid.spot(square)
    for token, colour in enumerate(TOKEN_COLOURS):
        ground = nearest(np.full((600, 800, 3), ImageColor.getrgb(colour), np.uint8))
        stamps = token_stamps(grid, {token: square}, token if on_turn else None)
        row = palette()[stamped(ground, stamps)[round(spot.imag) + 4]]
        for inwards in (row, row[::-1]):
            outside = inwards[: coloured(inwards, INK).argmax()]
            assert coloured(outside, WHITE).any()


@pytest.mark.parametrize("size", [10, 37, 100, 400])
def test_the_white_round_a_token_hides_no_number(size, position, rgb):
    digits = coloured(rgb(draw(position(Board(size)))), INK)
    for square in range(1, size + 1, size // 10):
        margin = token_stamps(grid_for(size), {0: square}, 0)[0]
        assert not stamped(np.zeros((600, 800), np.uint8), [margin])[digits].any()


def test_the_trail_covers_the_walk_and_the_bounce(position, rgb):
    game = position(Board(), [96])
    move = [events.PlayerMoved("p0", 98, 100), events.Bounced("p0", 100, 96)]
    assert squares_changed(rgb(draw(game)), rgb(draw(game, move)), 100) == {96, 97, 98, 99, 100}


def test_the_trail_follows_a_ladder(position, rgb):
    game = position(CLASSIC, [91])
    move = [events.LadderClimbed("p0", 71, 91)]
    assert {71, 90} <= squares_changed(rgb(draw(game)), rgb(draw(game, move)), 100) <= {71, 90, 91}


def test_someone_who_has_left_still_leaves_a_trail(position, rgb):
    game = position(Board(), [50])
    move = [events.DiceRolled("gone", (3,)), events.PlayerMoved("gone", 0, 3)]
    assert {1, 2, 3} <= squares_changed(rgb(draw(game)), rgb(draw(game, move)), 100)


def test_the_turn_and_the_winner_are_marked(position, look):
    game = position(CLASSIC, [5, 100], Phase.PLAYING)
    over = replace(game, phase=Phase.FINISHED)
    games = (game, replace(game, turn=1), over, replace(over, winner="p1"))
    assert len({look(game) for game in games}) == 4


def test_threads_draw_the_same_pictures(played, look):
    outcomes = played(new_game(preset("random", "threads")), 3)[:30]
    with ThreadPoolExecutor(3) as pool:
        pictures = list(pool.map(lambda outcome: look(*outcome), outcomes))
    assert pictures == [look(*outcome) for outcome in outcomes]
