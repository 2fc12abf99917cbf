"""Avatars in tokens, on the podium and in a race's field."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageColor

from bot.picture import Placed, Spread, UnusableAvatar, draw, draw_field, draw_podium, read_face
from bot.picture.canvas.colours import SQUARES, TOKEN_COLOURS
from bot.picture.canvas.grid import grid_for
from bot.picture.canvas.palette import palette
from bot.picture.players.faces import LONGEST_SIDE
from engine import Board, Phase, Rules, new_game, preset
from tests.picture.avatars import area, busy, file_of, flat

BLACK = (12, 12, 14)
# From the lightest to the darkest.
SKINS = [
    "#f6dfd0",
    "#f1c9a8",
    "#e0ac84",
    "#d7bd96",
    "#c68a62",
    "#a07e56",
    "#825c43",
    "#604134",
    "#3a2a22",
]
NOISY = {token: read_face(busy(token, grain=128)) for token in range(6)}


def colour_of(face):
    return np.asarray(face.image(8)).mean(axis=(0, 1))


@pytest.mark.parametrize("token", range(6))
def test_a_face_is_framed_in_its_seats_colour(position, token):
    game, colour = position(preset("classic"), (3, 15, 25, 35, 45, 55)), TOKEN_COLOURS[token]
    plain, faced = draw(game), draw(game, (), {token: read_face(flat(BLACK))})
    assert area(faced, BLACK) - area(plain, BLACK) > 700
    others = draw(position(preset("classic"), (3, 15, 25, 35, 45, 55)[:token]))
    assert (
        area(faced, ImageColor.getrgb(colour), 0) - area(others, ImageColor.getrgb(colour), 0) > 100
    )


@pytest.mark.parametrize(("size", "squares"), [(400, (50, 90)), (100, (50,) * 6)])
def test_tokens_stay_plain_where_there_is_no_room(position, rgb, size, squares):
    game = position(Board.of(size), squares)
    assert (rgb(draw(game, (), NOISY)) == rgb(draw(game))).all()


@pytest.mark.parametrize("size", [25, 36, 64, 100, 120, 144])
def test_a_face_leaves_its_squares_number_readable(position, rgb, size):
    board, grid = Board.of(size), grid_for(size)
    empty = rgb(draw(position(board)))
    for square in (1, 10, size - 1, size):
        start, end = grid.number_box(square)
        box = np.s_[round(start.imag) : round(end.imag), round(start.real) : round(end.real)]
        for token in range(6):
            game = position(board, (0,) * token + (square,), Phase.PLAYING)
            assert (rgb(draw(game, (), NOISY))[box] != empty[box]).any(axis=2).mean() < 0.15


@pytest.mark.parametrize("skin", SKINS)
def test_the_palette_has_a_tone_near_every_skin(skin):
    shown = palette()[read_face(flat(skin)).small(32)].astype(int)
    assert abs(shown - ImageColor.getrgb(skin)).max() <= 14


@pytest.mark.parametrize(("size", "jumps"), [(25, 12), (64, 24), (100, 19), (100, 90), (200, 150)])
def test_a_roll_with_the_noisiest_faces_is_under_100_kb(played, scattered, size, jumps):
    game = new_game(scattered(size, jumps), Rules(pool=True))
    assert max(len(draw(*step, NOISY)) for step in played(game, 6)[:40]) < 100_000


def test_a_podium_shows_faces_in_their_own_colours_and_the_winners_largest():
    colours = [(255, 0, 255), (0, 255, 255), (0, 0, 255), (0, 255, 0)]
    file = draw_podium([Placed(n, read_face(flat(colour))) for n, colour in enumerate(colours)])
    areas = [area(file, colour, 4) for colour in colours]
    assert areas == sorted(areas, reverse=True) and areas[0] > 12_000 and areas[-1] > 900
    assert len(draw_podium([Placed(*each) for each in NOISY.items()])) < 100_000


def test_a_field_has_one_finisher_on_the_last_square_and_marks_every_runner(rgb):
    lobby, grid = new_game(), grid_for(100)
    alone = rgb(draw_field(lobby, Spread([100], {}, 1)))
    crowd = rgb(draw_field(lobby, Spread([100] * 6, {45: 3, 12: 150}, 40)))
    changed = (alone != crowd).any(axis=2)

    def is_changed(square):
        at = grid.corner(square)
        return changed[int(at.imag) :, int(at.real) :][: grid.height, : grid.width].any()

    assert [square for square in range(1, 101) if is_changed(square)] == [12, 45]
    assert changed[:260, :60].any()


@pytest.mark.parametrize("kind", ["GIF", "PNG"])
def test_an_animation_gives_its_first_frame(kind):
    first, second = (Image.new("RGB", (64, 64), colour) for colour in ("red", "blue"))
    face = read_face(file_of(first, kind, save_all=True, append_images=[second]))
    assert colour_of(face) == pytest.approx((255, 0, 0), abs=4)


@pytest.mark.parametrize("colour", ["white", "#e8e8e8", "yellow", "grey", "navy", "black"])
def test_a_logo_on_a_clear_avatar_stands_out(colour):
    avatar = Image.new("RGBA", (256, 256))
    avatar.paste(colour, (80, 80, 176, 176))
    shown = read_face(file_of(avatar)).image(32).convert("L")
    assert abs(shown.getpixel((16, 16)) - shown.getpixel((3, 3))) > 90


def test_an_avatar_may_be_clear_grey_tiny_or_oblong():
    clear = read_face(flat((0, 0, 0, 0), mode="RGBA"))
    assert colour_of(clear) == pytest.approx(ImageColor.getrgb(SQUARES[0]), abs=4)
    for size in ((1, 1), (LONGEST_SIDE, 3)):
        assert colour_of(read_face(flat(90, size, "L"))) == pytest.approx((90,) * 3, abs=4)


@pytest.mark.parametrize(
    "avatar",
    [
        b"",
        b"<html>",
        busy(1)[:3000],
        flat(0, (LONGEST_SIDE + 1, 8)),
        file_of(Image.new("L", (8, 8)), "TIFF"),
    ],
    ids=["empty", "text", "cut short", "too wide", "another format"],
)
def test_a_broken_or_oversized_avatar_is_refused(avatar):
    with pytest.raises(UnusableAvatar):
        read_face(avatar)


def test_a_face_never_outgrows_its_weight():
    face = read_face(busy(1))
    for side in range(24, 66, 2):
        face.small(side)
        assert len(face.jpeg) + sum(each.nbytes for each in face._small.values()) < face.weight
    assert Image.open(BytesIO(face.jpeg)).size == (144, 144)
