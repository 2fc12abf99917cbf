"""Admits or refuses each interaction from its raw event, before the library builds any object.

A refusal made after that costs a third of a roll. In a rush, the refusals would then leave no time
for the moves that were admitted.
"""

import asyncio
import logging
import time
from contextlib import suppress
from typing import Any

import discord
from cachetools import LRUCache
from discord.http import Route
from discord.webhook.async_ import async_context

from bot.chat.gateway.client import Client
from bot.chat.requests.dispatcher import Dispatcher
from bot.chat.sending.trouble import TROUBLE, explain
from bot.host.services import Services

log = logging.getLogger(__name__)

# Each refusal needs a connection, and takes time from the work that was admitted.
MOST_REFUSING = 128
_REMEMBERED = 10_000
_DISCORD_WAITS = 3
_AUTOCOMPLETE = discord.InteractionType.autocomplete.value
_MESSAGE = discord.InteractionResponseType.channel_message.value
_PRIVATE = discord.MessageFlags(ephemeral=True).value


class Door:
    """Uses parts that are private to the library, which is pinned."""

    def __init__(self, client: Client, dispatcher: Dispatcher, services: Services) -> None:
        self._client = client
        self._dispatcher = dispatcher
        self._services = services
        self._refusing = asyncio.Semaphore(MOST_REFUSING)
        self._seen = LRUCache[int, bool](_REMEMBERED)
        parsers = client._connection.parsers
        self._let_in, parsers["INTERACTION_CREATE"] = parsers["INTERACTION_CREATE"], self._arrive

    def _arrive(self, data: dict[str, Any]) -> None:
        # No answer would get through, and Discord tells the member that the interaction failed.
        # So it must have no effect.
        if self._client.rate_limits.banned:
            return
        if data["type"] == _AUTOCOMPLETE:
            self._let_in(data)
            return
        # A repeated event gets no answer, as that could be shown in place of the true one.
        if (interaction_id := int(data["id"])) in self._seen:
            return
        self._seen[interaction_id] = True
        user_id = int(data.get("member", data)["user"]["id"])
        guild_id = int(data["guild_id"]) if "guild_id" in data else None
        if self._services.admission.enter(interaction_id, user_id, guild_id):
            self._let_in(data)
        else:
            words = self._dispatcher.turn_away(guild_id, data.get("locale", ""))
            late_at = time.monotonic() + _DISCORD_WAITS
            self._client.until_closed(self._refuse(data["id"], data["token"], words, late_at))

    async def _refuse(
        self, interaction_id: str, token: str, words: str | None, late_at: float
    ) -> None:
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
