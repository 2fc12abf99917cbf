"""A gateway that fails on request, in virtual time, and the bot as `snakes run` connects it."""

import asyncio
import json
import time
from contextlib import asynccontextmanager
from enum import Enum, auto

import aiohttp
import pytest

from bot import app
from bot.chat.gateway import connection
from storage.db.address import Address
from tests.wire import payloads
from tests.wire.gateway import ACK, HEARTBEAT, HELLO, IDENTIFY, INVALID_SESSION, RESUME
from tests.wire.network import Network

DAY = 86_400
DROPPED = 1006


class Greeting(Enum):
    """How the gateway treats a new connection.

    A test may give a number instead. The gateway then answers the bot's login with that close code.
    """

    HELLO = auto()
    BAD_GATEWAY = auto()
    CLOSES = auto()
    SILENCE = auto()
    INVALID_SESSION = auto()


class FailingNetwork(Network):
    """Each new connection gets the next of `greetings`, or `usual` when none are left."""

    def __init__(self):
        super().__init__()
        self.greetings, self.usual = [], Greeting.HELLO
        self.sockets = []
        self.attempts = self.starts_used = 0
        self._day_ends = time.monotonic() + DAY

    def session(self, connector=None, **options):
        session = super().session(connector, **options)
        session.ws_connect = self._connect
        return session

    async def _connect(self, url, **options):
        self.attempts += 1
        await asyncio.sleep(0.01)
        greeting = self.greetings.pop(0) if self.greetings else self.usual
        if greeting is Greeting.BAD_GATEWAY:
            raise aiohttp.ClientError("502, message='Invalid response status'")
        self.sockets.append(Socket(self, greeting))
        return self.sockets[-1]

    def _take_effect(self, method, path, body, uploads):
        status, answer = super()._take_effect(method, path, body, uploads)
        if path == "/gateway/bot":
            answer["session_start_limit"] |= {
                "remaining": 1000 - self.starts_used,
                "reset_after": round(max(0, self._day_ends - time.monotonic()) * 1000),
            }
        return status, answer


class Socket:
    """The bot's end of a gateway connection.

    Once `reset` is set, nothing more arrives, and the bot finds out only when it next writes.
    """

    def __init__(self, network, greeting):
        self.closed, self.close_code, self.reset, self.silent = False, None, False, False
        self._network, self._greeting = network, greeting
        self._frames = asyncio.Queue()
        self._discord = _DiscordsEnd(self._put)
        if greeting is Greeting.CLOSES:
            self.drop()
        elif greeting is not Greeting.SILENCE:
            self._put(json.dumps({"op": HELLO, "d": {"heartbeat_interval": 10**9}}))

    def drop(self, code=DROPPED):
        if not self.closed:
            self.closed, self.close_code = True, code
            self._frames.put_nowait(aiohttp.WSMessage(aiohttp.WSMsgType.CLOSED, None, None))

    async def send_str(self, text):
        packet, gateway = json.loads(text), self._network.gateway
        self._network.starts_used += packet["op"] == IDENTIFY
        if self.reset:
            self.drop()
        elif packet["op"] == HEARTBEAT:
            self._put(json.dumps({"op": ACK}))
        elif self._greeting is Greeting.INVALID_SESSION:
            self._put(json.dumps({"op": INVALID_SESSION, "d": False}))
        elif isinstance(self._greeting, int):
            self.drop(self._greeting)
        elif packet["op"] in (IDENTIFY, RESUME):
            begin = gateway._identify if packet["op"] == IDENTIFY else gateway._resume
            await begin(self._discord, None, packet["d"])

    async def receive(self, timeout=None):
        # The library's heartbeats, which come from a thread, would keep a greeted socket going.
        async with asyncio.timeout(timeout if self._greeting is Greeting.SILENCE else None):
            return await self._frames.get()

    async def close(self, code=1000):
        self.drop(code)

    def _put(self, text):
        if not (self.closed or self.reset or self.silent):
            self._frames.put_nowait(aiohttp.WSMessage(aiohttp.WSMsgType.TEXT, text, None))


class _DiscordsEnd:
    def __init__(self, put):
        self._put = put

    async def send_str(self, text):
        self._put(text)

    async def send_json(self, packet):
        self._put(json.dumps(packet))


@asynccontextmanager
async def running(folder, discord, **placement):
    """Gives the bot and the task that connects it, ten seconds after starting."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(aiohttp, "ClientSession", discord.session)
        async with app.opened(Address.of_file(folder / "snakes.db")) as store:
            bot = app.build(store, app.Placement(**placement))
            async with bot.client as client:
                task = asyncio.create_task(connection.stay_connected(client, payloads.TOKEN, False))
                try:
                    await asyncio.sleep(10)
                    yield bot, task
                finally:
                    await bot.finish()
                    task.cancel()
                    await asyncio.wait([task], timeout=1)
