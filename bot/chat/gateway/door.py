"""Turns interactions away under overload, before the library has built anything of them.

An ordinary refusal costs a third of a roll, most of it in objects for the member, the clicked
message and the answer. A crowd's refusals would then leave no time for the moves that got in.
"""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any

import discord
from discord.http import Route
from discord.webhook.async_ import async_context

from bot.chat.requests.dispatcher import Dispatcher
from bot.chat.sending.trouble import TROUBLE, explain
from bot.host.runtime.admission import MOST_IN_HAND
from bot.host.services import Services

log = logging.getLogger(__name__)

# Each needs a connection, and the more there are, the less time is left for admitted work.
MOST_REFUSING = 128
_DISCORD_WAITS = 3
_AUTOCOMPLETE = discord.InteractionType.autocomplete.value
_MESSAGE = discord.InteractionResponseType.channel_message.value
_PRIVATE = discord.MessageFlags(ephemeral=True).value


class Door:
    """Uses parts that are private to the library, which is pinned."""

    def __init__(self, client: discord.Client, dispatcher: Dispatcher, services: Services) -> None:
        self._client = client
        self._dispatcher = dispatcher
        self._services = services
        self._refusing = asyncio.Semaphore(MOST_REFUSING)
        # A burst is read in one go, before any of it has reached the dispatcher to be counted.
        self._entering: set[str] = set()
        parsers = client._connection.parsers
        self._let_in, parsers["INTERACTION_CREATE"] = parsers["INTERACTION_CREATE"], self._arrive

    def _arrive(self, data: dict[str, Any]) -> None:
        full = self._services.admission.total + len(self._entering) >= MOST_IN_HAND
        if data["type"] == _AUTOCOMPLETE or "guild_id" not in data:
            self._let_in(data)
        elif not full:
            self._entering.add(data["id"])
            try:
                self._let_in(data)
            finally:
                asyncio.get_running_loop().call_soon(self._entering.discard, data["id"])
        elif data["id"] not in self._entering and (
            words := self._dispatcher.turn_away(
                int(data["id"]), int(data["guild_id"]), data.get("locale", "")
            )
        ):
            late_at = time.monotonic() + _DISCORD_WAITS
            self._services.tasks.spawn(self._refuse(data["id"], data["token"], words, late_at))

    async def _refuse(self, interaction_id: str, token: str, words: str, late_at: float) -> None:
        route = Route(
            "POST",
            "/interactions/{webhook_id}/{webhook_token}/callback",
            webhook_id=interaction_id,
            webhook_token=token,
        )
        answer = {"type": _MESSAGE, "data": {"content": words, "flags": _PRIVATE}}
        session = self._client.http._HTTPClient__session  # type: ignore[attr-defined]
        try:
            # If it is too late, Discord tells the member that nothing came of it.
            with suppress(TimeoutError):
                async with asyncio.timeout(late_at - time.monotonic()), self._refusing:
                    await async_context.get().request(route, session, payload=answer)
        except TROUBLE as trouble:
            log.warning("Could not answer interaction %s: %s", interaction_id, explain(trouble))
