"""Members' avatars in the real bot's pictures. `Cdn` is handed in, so nothing is downloaded."""

import asyncio
import gc
from io import BytesIO

import pytest
from PIL import Image

from bot import app
from bot.picture import Face, Placed, UnusableAvatar, computer_face, draw_podium
from bot.picture.canvas.palette import palette
from engine.strategy import Level
from tests.chat import world as worlds
from tests.chat.test_prizes import until_monday
from tests.chat.world import text
from tests.dice import QUICKEST_WIN
from tests.picture.avatars import area, flat
from tests.storage.matches import store_win

# The palette has these, and no board shows them.
COLOURS = {"black": (12, 12, 14), "a_grey": (88, 86, 90)}
BLACK, GREY = COLOURS.values()
A_TOKEN, A_WINNER = 400, 10_000
IN_THE_LANE = 28  # The width of a face on square 0.


class Cdn:
    def __init__(self):
        self.asked = []

    async def fetch(self, address):
        self.asked.append(address)
        name = address.rpartition("/")[2].removesuffix(".png?size=256")
        if name not in COLOURS:
            raise UnusableAvatar("missing")
        return flat(COLOURS[name])


@pytest.fixture(autouse=True)
def cdn(monkeypatch):
    cdn = Cdn()
    monkeypatch.setattr(worlds, "build", lambda *parts: app.build(*parts, cdn.fetch))
    return cdn


def wear(world, member, avatar):
    world.env.backend.get_user(member.id).avatar = avatar


def shown(world, message, colour):
    (file,) = getattr(message, "message", message).attachments
    return area(world.env.backend.cdn.get(file.url), colour, within=5)


async def test_a_game_has_faces_and_ends_on_the_winners_which_is_in_the_replay_too(world, cdn):
    wear(world, world.host, "black")
    wear(world, world.guest, "a_grey")
    await world.game()
    assert A_TOKEN < shown(world, world.live, BLACK) < A_WINNER
    assert A_TOKEN < shown(world, world.live, GREY) < A_WINNER
    for face in QUICKEST_WIN[:-1]:
        await world.roll(world.host, face)
        await world.roll(world.guest, 2)
    await world.roll(world.host, QUICKEST_WIN[-1])
    assert shown(world, world.live, BLACK) > A_WINNER > shown(world, world.live, GREY) > A_TOKEN
    assert world.live.attachments[0].description.startswith("A podium, with the winner")
    await world.run(world.third, "replay")
    assert shown(world, world.live, BLACK) > A_TOKEN
    assert len(cdn.asked) == 2


async def test_a_game_with_no_winner_keeps_its_board(world):
    await world.game()
    await world.run(world.host, "endgame")
    await world.run(world.guest, "endgame")
    assert not (await world.match()).live
    assert world.live.attachments[0].description.startswith("A board of 100")


async def test_only_those_in_a_picture_are_fetched_and_a_missing_avatar_is_not_asked_for_again(
    world, cdn
):
    wear(world, world.third, "black")
    wear(world, world.host, "missing")
    await world.private(world.third, "help")
    await world.host_wins()
    assert [address.rpartition("/")[2] for address in cdn.asked] == ["missing.png?size=256"]


async def test_a_changed_or_removed_avatar_is_not_shown_again(world):
    wear(world, world.host, "black")
    await world.game()
    wear(world, world.host, "a_grey")
    await world.roll(world.host, 2)
    assert shown(world, world.live, BLACK) < A_TOKEN
    await world.roll(world.guest, 3)
    assert shown(world, world.live, GREY) > A_TOKEN
    wear(world, world.host, None)
    await world.roll(world.host, 3)
    assert shown(world, world.live, GREY) < A_TOKEN


async def test_an_avatar_for_one_server_is_shown_only_there(world):
    wear(world, world.host, "black")
    other = world.env.create_guild("other")
    channel = other.create_text_channel("games")
    there = other.add_member(world.host.user, avatar="a_grey")
    await world.run(there, "newgame", channel)
    await world.game()
    await world.run(other.add_member(world.guest.user), "join", channel)
    for message, own, foreign in (
        (world.live, BLACK, GREY),
        (world.posts(channel)[-1], GREY, BLACK),
    ):
        assert shown(world, message, own) > A_TOKEN > shown(world, message, foreign)


async def test_a_race_has_faces_in_its_run_its_card_its_result_and_its_replay(world):
    wear(world, world.host, "black")
    await world.run(world.host, "race", board="kids", minutes=1)
    run = await world.pick(world.host, await world.enter(world.host))
    assert shown(world, run, BLACK) > A_TOKEN
    await world.wait(4)
    assert shown(world, world.card, BLACK) > A_TOKEN
    await world.finish(world.host, run)
    await world.finish(world.guest)
    await world.wait(61)
    assert "HOST wins the race" in text(world.live) and shown(world, world.live, BLACK) > A_WINNER
    assert shown(world, (await world.click(world.guest, "Replay")).response, BLACK) > A_TOKEN


async def test_a_race_that_nobody_finished_has_no_picture(world):
    await world.run(world.host, "race", board="kids", minutes=1)
    await world.enter(world.host)
    await world.wait(600)
    assert "before anybody finished" in text(world.live) and not world.live.attachments


async def test_the_weeks_podium_has_the_face_of_a_champion_not_seen_since_a_restart(world):
    await until_monday(world)
    wear(world, world.host, "black")
    news = world.guild.create_text_channel("news")
    await world.private(world.admin, "settings", news_channel=news)
    now = world.env.now().timestamp()
    await store_win(world.store, world.host.id, 1, now=now, guild_id=world.guild.id)
    await world.restart()
    await until_monday(world)
    await world.wait(3600)
    week = next(post for post in world.posts(news) if "champion of the week" in text(post))
    assert shown(world, week, BLACK) > A_WINNER


def faces_in_memory():
    gc.collect()
    return {id(each) for each in gc.get_objects() if type(each) is Face}


async def test_forgetme_leaves_no_face_in_memory_or_in_a_replay(world, cdn):
    before = faces_in_memory()
    wear(world, world.host, "black")
    await world.host_wins()
    assert faces_in_memory() - before
    assert "erased" in await world.confirm(world.host, "forgetme")
    await asyncio.sleep(0)
    assert not faces_in_memory() - before
    await world.run(world.host, "replay")
    assert shown(world, world.live, BLACK) < A_TOKEN and len(cdn.asked) == 1


@pytest.mark.parametrize("level", Level)
async def test_a_computer_has_its_levels_face_on_the_board_the_podium_and_the_replay(world, level):
    def has_the_face(side):
        (file,) = world.live.attachments
        picture = Image.open(BytesIO(world.env.backend.cdn.get(file.url))).convert("RGB")
        # Any one row of the face's middle is enough to know it by.
        row = palette()[computer_face(level).small(side)[side // 2, 4:-4]]
        return row.tobytes() in picture.tobytes()

    await world.run(world.host, "newgame")
    await world.run(world.host, "addbot", level=level.value)
    await world.run(world.host, "start")
    assert has_the_face(IN_THE_LANE)
    for face in QUICKEST_WIN:
        await world.roll(world.host, face, 2)
    (file,) = world.live.attachments
    podium = draw_podium([Placed(0), Placed(1, computer_face(level))])
    assert Image.open(BytesIO(world.env.backend.cdn.get(file.url))) == Image.open(BytesIO(podium))
    await world.run(world.third, "replay")
    assert has_the_face(IN_THE_LANE)
