"""Discord's gateway: shards, heartbeats, and sessions that replay what was missed on resuming."""

import asyncio
import json
import time
from collections import deque
from contextlib import suppress

from aiohttp import WSMsgType, web

from tests.wire import payloads

HEARTBEAT, IDENTIFY, RESUME, INVALID_SESSION, HELLO, ACK = 1, 2, 6, 9, 10, 11


class Session:
    def __init__(self, shard_id, shard_count):
        self.id = str(payloads.snowflake())
        self.shard = (shard_id, shard_count)
        self.socket = self.transport = None
        self.silent = False
        self.sequence = 0
        self.sent = deque(maxlen=5000)

    def serves(self, guild_id):
        return (guild_id >> 22) % self.shard[1] == self.shard[0]

    async def dispatch(self, event, data):
        self.sequence += 1
        frame = json.dumps({"op": 0, "s": self.sequence, "t": event, "d": data})
        self.sent.append((self.sequence, frame))
        if self.socket is not None and not self.silent:
            with suppress(ConnectionError):
                await self.socket.send_str(frame)


class Gateway:
    def __init__(self, guilds):
        self.url = None
        self.identifies = []
        self.resumes = self.sockets = 0
        self.greets = True
        self._guilds = guilds
        self._sessions = {}

    def session(self, guild_id):
        return next((s for s in reversed(self._sessions.values()) if s.serves(guild_id)), None)

    async def connected(self, guild_id, patience=60):
        async with asyncio.timeout(patience):
            while not (session := self.session(guild_id)) or session.socket is None:
                await asyncio.sleep(0.02)

    def drop(self):
        for session in self._sessions.values():
            if session.socket is not None:
                session.transport.abort()

    async def serve(self, request):
        socket = web.WebSocketResponse(compress=False)
        await socket.prepare(request)
        session = None
        self.sockets += 1
        with suppress(ConnectionError):
            if self.greets:
                await socket.send_json({"op": HELLO, "d": {"heartbeat_interval": 41_250}})
            async for frame in socket:
                packet = frame.json() if frame.type is WSMsgType.TEXT else {"op": None}
                if packet["op"] == HEARTBEAT and not (session and session.silent):
                    await socket.send_json({"op": ACK})
                elif packet["op"] in (IDENTIFY, RESUME):
                    begin = self._identify if packet["op"] == IDENTIFY else self._resume
                    session = await begin(socket, request.transport, packet["d"])
        if session and session.socket is socket:
            session.socket = None
        return socket

    async def _identify(self, socket, transport, asked):
        assert asked["token"] == payloads.TOKEN and asked["intents"] == 1
        self.identifies.append((time.monotonic(), *asked["shard"]))
        session = Session(*asked["shard"])
        session.socket, session.transport = socket, transport
        self._sessions.pop(session.shard, None)
        self._sessions[session.shard] = session
        guilds = {guild: ids for guild, ids in self._guilds.items() if session.serves(guild)}
        ready = {
            "user": payloads.user(payloads.APPLICATION),
            "application": {"id": str(payloads.APPLICATION), "flags": 0},
            "guilds": [{"id": str(guild), "unavailable": True} for guild in guilds],
            "session_id": session.id,
            "resume_gateway_url": self.url,
            "shard": asked["shard"],
        }
        await session.dispatch("READY", ready)
        for guild, channel_ids in guilds.items():
            await session.dispatch("GUILD_CREATE", payloads.guild(guild, channel_ids))
        return session

    async def _resume(self, socket, transport, asked):
        session = next((s for s in self._sessions.values() if s.id == asked["session_id"]), None)
        if session is None:
            await socket.send_json({"op": INVALID_SESSION, "d": False})
            return None
        self.resumes += 1
        session.socket, session.transport, session.silent = socket, transport, False
        for sequence, frame in list(session.sent):
            if sequence > asked["seq"]:
                await socket.send_str(frame)
        await session.dispatch("RESUMED", {})
        return session
