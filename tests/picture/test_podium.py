"""The winner's picture."""

import asyncio
import threading
from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageColor

from bot import picture
from bot.host.games.avatars import Avatars
from bot.host.games.pictures import Pictures
from bot.host.runtime.workers import Workers
from bot.picture import Placed, draw_podium
from bot.picture.canvas.colours import TOKEN_COLOURS
from bot.picture.podium.stage import SPOTS


@pytest.mark.parametrize("count", range(1, 7))
def test_each_token_stands_in_its_place_and_the_winner_is_largest(count):
    tokens = [(count + n) % 6 for n in range(count)]
    file = draw_podium([Placed(token) for token in tokens])
    image = Image.open(BytesIO(file))
    assert (image.format, image.size) == ("PNG", (800, 500)) and len(file) < 100_000
    pixels, areas = np.asarray(image.convert("RGB")), []
    for place, (feet, size) in enumerate(SPOTS):
        x, y = round(feet.real), round(feet.imag)
        middle = tuple(pixels[y - size // 2, x])
        if place >= count:
            assert middle not in map(ImageColor.getrgb, TOKEN_COLOURS)
            continue
        assert middle == ImageColor.getrgb(TOKEN_COLOURS[tokens[place]])
        around = pixels[y - size : y, x - size // 2 : x + size // 2]
        areas.append((around == middle).all(axis=2).sum())
    assert all(areas[0] > 1.5 * area for area in areas[1:])


@pytest.mark.parametrize("count", [0, 7])
def test_a_podium_has_one_to_six_places(count):
    with pytest.raises(ValueError, match="1 to 6 places"):
        draw_podium([Placed(0)] * count)


async def test_many_servers_share_one_drawing_made_off_the_event_loop(monkeypatch):
    threads = []

    def noting_the_thread(places):
        threads.append(threading.current_thread())
        return draw_podium(places)

    monkeypatch.setattr(picture, "draw_podium", noting_the_thread)
    pictures = Pictures(Workers(), Avatars(None, float))
    files = await asyncio.gather(*(pictures.podium(1, (4, 2), {}) for _ in range(50)))
    assert set(files) == {draw_podium([Placed(4), Placed(2)])}
    assert len(threads) == 1 and threads[0] is not threading.current_thread()
