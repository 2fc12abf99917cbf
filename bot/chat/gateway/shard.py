"""Keeps one shard connected, until Discord refuses the token or the shards.

The library speaks the protocol, but its own loop for this (2.7.1) gives up on a socket that closes
before HELLO, retries other failures with no pause, and swallows its cancellation.
"""

import asyncio
import logging
import time
from contextlib import suppress
from typing import NoReturn

import discord
import yarl
from discord.gateway import DiscordWebSocket, ReconnectWebSocket

from bot.chat.gateway.failures import Retries, describe, raise_if_refused
from bot.chat.gateway.heartbeat import Heartbeat
from bot.chat.gateway.identifies import Identifies

log = logging.getLogger(__name__)

_HELLO_DEADLINE = 20
_CLOSE_DEADLINE = 0.5
# A connection that lasts this many seconds resets the wait between retries.
_STEADY = 10
_TRIES_AT_RESUME_ADDRESS = 4
_GOODBYE, _RESUMABLE = 1000, 4000
_SESSION_LOST = (4007, 4009)


class _Socket(DiscordWebSocket):
    async def resume(self) -> None:
        """Do nothing if there is no session to resume.

        The caller then identifies by itself. By then it holds the socket, so it can close it if
        identifying fails.
        """
        if self.session_id:
            await super().resume()


class ShardConnection:
    def __init__(
        self, client: discord.Client, shard_id: int, gateway: yarl.URL, identifies: Identifies
    ) -> None:
        self._client = client
        self._id = shard_id
        self._gateway = gateway
        self._identifies = identifies
        self._retries = Retries()
        self._socket: _Socket | None = None
        self._heartbeat: Heartbeat | None = None

    async def answers(self) -> bool:
        """Whether the gateway is answering.

        If not, the shard reconnects, and the usual ready or resumed event tells when it is back.
        """
        return self._heartbeat is not None and await self._heartbeat.answers()

    async def run(self) -> NoReturn:
        try:
            while True:
                try:
                    await self._listen(await self._connect())
                except Exception as error:
                    raise_if_refused(error)
                    self._report(error)
                self._client.dispatch("shard_disconnect", self._id)
                await self._close(_RESUMABLE)
                await asyncio.sleep(self._retries.next_wait())
        finally:
            await self._close(_GOODBYE)

    async def _connect(self) -> _Socket:
        old = self._socket
        if old and old.session_id:
            moved = self._retries.failures > _TRIES_AT_RESUME_ADDRESS
            return await self._open(self._gateway if moved else old.gateway, old)
        async with self._identifies.turn():
            socket = await self._open(self._gateway)
            await socket.identify()
        return socket

    async def _open(self, gateway: yarl.URL, old: _Socket | None = None) -> _Socket:
        try:
            async with asyncio.timeout(_HELLO_DEADLINE):
                self._socket = await _Socket.from_client(
                    self._client,
                    gateway=gateway,
                    shard_id=self._id,
                    resume=True,
                    session=old.session_id if old else None,
                    sequence=old.sequence if old else None,
                )
        except ReconnectWebSocket:
            raise ConnectionError("the gateway closed before its greeting") from None
        return self._socket

    async def _listen(self, socket: _Socket) -> None:
        since, self._heartbeat = time.monotonic(), Heartbeat(socket)
        try:
            await self._heartbeat.listen()
        except ReconnectWebSocket:
            log.info("Shard %s was disconnected, and is reconnecting", self._id)
            if socket.socket.close_code in _SESSION_LOST:
                socket.session_id = None
        except TimeoutError:
            log.warning("Shard %s has gone silent, and is reconnecting", self._id)
        finally:
            self._heartbeat = None
            if time.monotonic() - since > _STEADY:
                self._retries.reset()

    def _report(self, error: Exception) -> None:
        self._retries.report(error, f"Shard {self._id}: {describe(error, self._gateway)}")

    async def _close(self, code: int) -> None:
        """Close the socket without waiting long, because a dead connection never
        confirms a close."""
        if self._socket:
            with suppress(OSError):
                async with asyncio.timeout(_CLOSE_DEADLINE):
                    await self._socket.close(code)
