"""The real bot, library and database in this process, with one channel to play in.

@in_virtual_time
async def test_a_slow_answer(tmp_path):
    async with simulated(tmp_path) as channel:
        await channel.start_game(timer=0)
        channel.discord.once(CALLBACK, Trip(back=2))
        await channel.click("Roll", channel.on_turn)
        await channel.settle()
        await channel.check()
"""

import asyncio
import re
import time
from contextlib import asynccontextmanager
from dataclasses import replace
from typing import NamedTuple

import aiohttp
import pytest
from sqlalchemy import event
from sqlalchemy.util import await_only

from bot import app
from engine import Game, Phase
from storage.db.address import Address
from tests.dice import QUICKEST_WIN, LoadedDice
from tests.wire import payloads
from tests.wire.network import Network, short
from tests.wire.players import Channel, buttons, squares, words

HOST, *GUESTS = range(10**17 + 1, 10**17 + 5)
MODERATOR = 10**17 + 9

CALLBACK = r"POST /interactions/"
POST = r"POST /channels/"
EDIT = r"PATCH /channels/"
DELETE = r"DELETE /"


class Truth(NamedTuple):
    """What the database holds of a channel's latest game."""

    id: int
    game: Game
    started: bool
    live: bool


@asynccontextmanager
async def _bot(address, chance):
    async with app.opened(address) as store:
        built = app.build(store, app.Placement(shard_count=1), chance)
        async with built.client as client:
            try:
                yield client, store
            finally:
                await built.finish()


@asynccontextmanager
async def simulated(folder, bot_member=True):
    """Yields a channel with the bot connected. The test must run in virtual time.

    If the test fails, the history of every request is added to the error.
    """
    discord, dice = Network(), LoadedDice()
    channel = SimulatedChannel(discord, dice)
    if not bot_member:
        discord.guilds.clear()
        discord.vary = lambda payload: payload | {"app_permissions": str(payloads.WITHOUT_A_MEMBER)}
    chance = replace(dice.chance, new_seed=lambda: "0" * 64)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(aiohttp, "ClientSession", discord.session)
        async with _bot(Address.of_file(folder / "snakes.db"), chance) as (client, store):
            channel.store = store
            await client.login(payloads.TOKEN)
            connection = asyncio.create_task(client.connect())
            async with asyncio.timeout(60):
                await client.wait_until_ready()
            await asyncio.sleep(1)
            discord.requests.clear()
            discord.history.clear()
            try:
                yield channel
            except Exception as failure:
                failure.add_note("\n".join(["", *discord.history]))
                raise
        await connection
    assert discord.violations == []


class SimulatedChannel(Channel):
    """A channel whose test can also load the dice, read the database and see every request."""

    def __init__(self, discord, dice):
        super().__init__(discord)
        self.host, self.guest = HOST, GUESTS[0]
        self.dice, self.store = dice, None

    async def truth(self):
        latest = await self.store.games.latest(self.id)
        return latest and Truth(latest.id, latest.game, latest.started, latest.live)

    async def command(self, user, name, /, moderator=False, **options):
        return await super().command(
            user, name, moderator=moderator or user == MODERATOR, **options
        )

    async def open_lobby(self, **options):
        await self.command(HOST, "newgame", **options)
        await self.settle()

    async def start_game(self, **options):
        """The host and the first guest play, in that order."""
        await self.open_lobby(**options)
        for label, user in (("Join", GUESTS[0]), ("Start", HOST)):
            await self.click(label, user)
            await self.settle()

    async def settle(self, quiet=1):
        """Waits until the bot has sent nothing for `quiet` seconds.

        Returns what the database held when that silence began.
        """
        for _ in range(30):
            sent, truth = len(self.discord.requests), await self.truth()
            await asyncio.sleep(quiet)
            if len(self.discord.requests) == sent:
                return truth
        raise AssertionError("the bot never stops sending")

    async def check(self):
        """Asserts that exactly one board has buttons, and that it shows the stored game.

        The only ping allowed beside it is the one for the current turn.
        """
        truth = await self.settle()
        seen = f"{_describe(truth)}, but the channel shows {self}"
        assert self.boards, f"no board: {seen}"
        assert any(shows(board, truth) for board in self.boards), f"a stale board: {seen}"
        assert len(self.boards) == 1, f"more than one board: {seen}"
        current = f"roll:{truth.id}:{truth.game.step}:ping"
        allowed = [[], [current]] if truth.game.phase is Phase.PLAYING else [[]]
        assert [buttons(ping)["Roll"] for ping in self.pings] in allowed, f"a stray ping: {seen}"

    def __str__(self):
        return short(
            [
                (m["id"], next(iter(buttons(m).values())), squares(m) or sorted(mentioned(m)))
                for m in self.messages
                if buttons(m)
            ]
        )


def stall(store, seconds):
    """Holds up every database statement until `seconds` from now."""
    until = time.monotonic() + seconds

    def wait(*_):
        if (left := until - time.monotonic()) > 0:
            await_only(asyncio.sleep(left))

    for engine in (store.database._writer, store.database._reader):
        event.listen(engine.sync_engine, "before_cursor_execute", wait)


def mentioned(message):
    return {int(user) for user in re.findall(r"(?:<@|user)(\d+)", words(message))}


def shows(board, truth):
    players = truth.game.players
    if _first_button(truth) not in buttons(board).values():
        return False
    if not truth.started:
        return len(mentioned(board)) == len(players)
    return sorted(squares(board).values()) == sorted(player.square for player in players)


def _first_button(truth):
    if not truth.live:
        return f"rematch:{truth.id}"
    if not truth.started:
        return f"join:{truth.id}"
    if truth.game.phase is Phase.PAUSED:
        return f"resume:{truth.id}"
    return f"roll:{truth.id}:{truth.game.step}"


def _describe(truth):
    at = [player.square for player in truth.game.players]
    return f"the game wants {_first_button(truth)} with players at {at}"


async def host_wins(channel, between=0):
    await channel.start_game(timer=0)
    for face in QUICKEST_WIN:
        channel.dice.load(face, 2)
        for player in (HOST, GUESTS[0]):
            if "Roll" in channel.offers:
                await asyncio.sleep(between)
                await channel.click("Roll", player, (channel.pings or [None])[-1])
                await channel.settle()


def countdown(channel):
    return int(re.search(r"<t:(\d+):R>", words(channel.board))[1]) - payloads.now()
