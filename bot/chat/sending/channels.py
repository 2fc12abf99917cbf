"""Requests to Discord other than answers to interactions.

Each has a deadline, and is paced to stay under the global rate limit.
"""

import asyncio
import hashlib
import logging
from collections.abc import Awaitable, Callable
from datetime import datetime
from typing import Any, TypeVar

import discord

from bot.chat.cards.card import Card
from bot.chat.sending.pace import Pace
from bot.chat.sending.rate_limits import RateLimits
from bot.chat.sending.trouble import BRIEF, Refused, deadline_for, in_time
from storage.model.match import Place
from storage.model.settings import Holder

T = TypeVar("T")
log = logging.getLogger(__name__)

# If removing an old message would wait more than this many seconds, the message is left.
_TIDYING_PATIENCE = 10
# A sleep can end slightly early, by up to the resolution of the clock.
_MARGIN = 0.05
_UNKNOWN_CHANNEL = 10003


class Channels:
    """`on_gone` is given the ids of the server and the channel, if a request finds it deleted."""

    def __init__(
        self,
        client: discord.Client,
        pace: Pace,
        rate_limits: RateLimits,
        on_gone: Callable[[int, int], Awaitable[None]],
    ) -> None:
        self.rate_limits = rate_limits
        self._client = client
        self._pace = pace
        self._on_gone = on_gone

    @property
    def crowded(self) -> bool:
        return self._pace.crowded

    async def let_games_go_first(self) -> None:
        """Call this straight before a request that nobody is waiting for."""
        await self._pace.until_spare()

    async def post(self, place: Place, card: Card, occasion: str | None = None) -> int:
        """Post a card, and return its message's id.

        `occasion` makes a retry safe. It becomes the nonce, and for a few minutes Discord answers a
        repeated nonce with the first message instead of posting again.
        """
        nonce: Any = occasion and hashlib.sha256(occasion.encode()).hexdigest()[:25]
        channel = self._client.get_partial_messageable(place.channel_id)
        posted = await self._ask_in(
            place, lambda: channel.send(**card.to_send(), nonce=nonce), card.size
        )
        return int(posted.id)

    async def edit(self, place: Place, message_id: int, card: Card) -> int:
        message = self._message(place.channel_id, message_id)
        return int((await self._ask_in(place, lambda: message.edit(**card.to_edit()))).id)

    async def clear(self, channel_id: int, message_id: int, buttons_only: bool) -> None:
        if await self._pace.turn(_TIDYING_PATIENCE):
            message = self._message(channel_id, message_id)
            await (in_time(message.edit(view=None)) if buttons_only else in_time(message.delete()))

    def guild(self, guild_id: int) -> discord.Guild | None:
        return self._client.get_guild(guild_id)

    async def member(self, guild: discord.Guild, user_id: int) -> discord.Member:
        return await self._ask(lambda: guild.fetch_member(user_id))

    async def give_role(self, guild_id: int, holder: Holder) -> None:
        await self.let_games_go_first()
        await self._ask(lambda: self._client.http.add_role(guild_id, *holder))

    async def take_role(self, guild_id: int, holder: Holder) -> None:
        await self.let_games_go_first()
        await self._ask(lambda: self._client.http.remove_role(guild_id, *holder))

    async def events(self, guild: discord.Guild) -> list[discord.ScheduledEvent]:
        await self.let_games_go_first()
        return await self._ask(lambda: guild.fetch_scheduled_events(with_counts=False))

    async def create_event(
        self,
        guild: discord.Guild,
        name: str,
        about: str,
        where: str,
        start: datetime,
        end: datetime,
    ) -> None:
        """It is external, which is the only kind that can be held in a text channel."""
        await self.let_games_go_first()
        await self._ask(
            lambda: guild.create_scheduled_event(
                name=name,
                description=about,
                location=where,
                start_time=start,
                end_time=end,
                entity_type=discord.EntityType.external,
                privacy_level=discord.PrivacyLevel.guild_only,
            )
        )

    async def delete_event(self, event: discord.ScheduledEvent) -> None:
        await self.let_games_go_first()
        await self._ask(event.delete)

    def knows(self, channel_id: int) -> bool:
        return self._client.get_channel(channel_id) is not None

    async def is_private(self, place: Place) -> bool:
        """Asks Discord, which also tells whether the channel is still there."""
        channel = await self._ask_in(place, lambda: self._client.fetch_channel(place.channel_id))
        return isinstance(channel, discord.Thread) and channel.is_private()

    async def _ask_in(self, place: Place, request: Callable[[], Awaitable[T]], size: int = 0) -> T:
        """Discord does not repeat the event of a deletion that the bot missed."""
        try:
            return await self._ask(request, size)
        except discord.NotFound as trouble:
            if trouble.code == _UNKNOWN_CHANNEL:
                try:
                    await self._on_gone(place.guild_id, place.channel_id)
                except Exception:
                    log.exception("Could not note that channel %s is gone", place.channel_id)
            raise

    async def _ask(self, request: Callable[[], Awaitable[T]], size: int = 0) -> T:
        """A brief refusal is waited for once. A longer one raises `Refused`."""
        await self._pace.turn()
        try:
            return await in_time(request(), deadline_for(size))
        except Refused as refused:
            if refused.seconds > BRIEF:
                raise
            await asyncio.sleep(refused.seconds + _MARGIN)
        await self._pace.turn()
        return await in_time(request(), deadline_for(size))

    def _message(self, channel_id: int, message_id: int) -> discord.PartialMessage:
        return self._client.get_partial_messageable(channel_id).get_partial_message(message_id)
