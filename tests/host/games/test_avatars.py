"""The cache of faces: its bounds, and fetches that are still in flight."""

import asyncio

import pytest

from bot.host.games import avatars as limits
from bot.host.games.avatars import Avatars
from bot.host.runtime.bot_time import DAY, MINUTE
from tests.picture.avatars import busy, flat


class Cdn:
    def __init__(self):
        self.now, self.asked, self.avatar = 0, [], flat("red", (8, 8))
        self.answering = asyncio.Event()
        self.avatars = Avatars(self.fetch, lambda: self.now)

    async def fetch(self, address):
        self.asked.append(address)
        await self.answering.wait()
        return self.avatar

    async def want(self, guild_id, *users):
        for user in users:
            self.avatars.note(guild_id, user, f"{guild_id}/{user}")
        self.avatars.at_hand(guild_id, dict(enumerate(users)))
        await asyncio.sleep(0)

    async def face(self, guild_id, user):
        self.answering.set()
        return (await self.avatars.within(60, guild_id, {0: user})).get(0)


@pytest.fixture
async def cdn():
    yield (cdn := Cdn())
    await cdn.avatars.stop()


async def test_forgetting_someone_ends_their_fetches_on_every_server(cdn):
    await cdn.want(1, 7, 8)
    await cdn.want(2, 7)
    cdn.avatars.forget_user(7)
    assert await cdn.face(1, 8)
    assert not await cdn.face(1, 7) and not await cdn.face(2, 7)
    assert len(cdn.asked) == 3


async def test_a_purged_server_loses_its_faces_and_no_other_does(cdn):
    for guild_id in (1, 2):
        await cdn.want(guild_id, 7)
        assert await cdn.face(guild_id, 7)
    cdn.avatars.forget_server(1)
    assert not await cdn.face(1, 7) and await cdn.face(2, 7)


async def test_a_crowd_on_one_server_leaves_room_for_another(cdn):
    await cdn.want(1, *range(100))
    await cdn.want(2, 7)
    assert len(cdn.asked) == limits.MOST_FOR_ONE_SERVER + 1
    for guild_id in range(3, 100):
        await cdn.want(guild_id, 7)
    assert len(cdn.asked) == limits.MOST_AT_ONCE


async def test_a_broken_avatar_is_tried_once_a_minute_and_fetches_are_rationed(cdn):
    cdn.avatar = b"broken"
    for user in (0, 0, *range(limits.MOST_A_MINUTE + 5)):
        await cdn.want(1, user)
        assert not await cdn.face(1, user)
    assert len(cdn.asked) == len(set(cdn.asked)) == limits.MOST_A_MINUTE
    cdn.now, cdn.avatar = MINUTE, flat("red")
    assert await cdn.face(1, 0)


async def test_a_fetch_that_hangs_is_given_up(cdn, monkeypatch):
    monkeypatch.setattr(limits, "DEADLINE", 0)
    await cdn.want(1, 7)
    assert await cdn.avatars.within(60, 1, {0: 7}) == {}


async def test_faces_are_held_by_weight_and_for_a_day(monkeypatch):
    monkeypatch.setattr(limits, "_BUDGET", 50_000)
    cdn = Cdn()
    cdn.avatar = busy(1)
    for user in range(8):
        await cdn.want(1, user)
        assert await cdn.face(1, user)
    held = cdn.avatars.at_hand(1, {user: user for user in range(8)})
    assert 7 in held and sum(face.weight for face in held.values()) <= 50_000
    cdn.now = DAY
    assert not await cdn.face(1, 7)
