"""One interaction, with all that its handler needs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

import discord
from discord.app_commands import AppCommandChannel, AppCommandThread

from bot.chat import permissions
from bot.chat.cards.card import Card
from bot.chat.reply import Reply
from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.host import Host
from storage.model.settings import ServerSettings

if TYPE_CHECKING:
    from bot.chat.client import Client

COOLDOWN = 3

Place = AppCommandChannel | AppCommandThread


@dataclass
class Visit:
    """`game_id` and `board_id` are set for a click on a game's button: its game and message."""

    client: "Client"
    interaction: discord.Interaction[Any]
    reply: Reply
    guild_id: int
    settings: ServerSettings
    game_id: int | None = None
    board_id: int | None = None
    from_ping: bool = False

    @property
    def host(self) -> Host:
        return self.client.host

    @property
    def member(self) -> discord.Member:
        assert isinstance(self.interaction.user, discord.Member)
        return self.interaction.user

    @cached_property
    def missing(self) -> list[str]:
        """The permissions that the bot lacks for posting here unasked."""
        in_thread = isinstance(self.interaction.channel, discord.Thread)
        return permissions.missing(self.interaction.app_permissions, in_thread)

    @cached_property
    def actor(self) -> Actor:
        channel = self.interaction.channel
        assert self.interaction.channel_id is not None
        return Actor(
            user_id=self.member.id,
            guild_id=self.guild_id,
            channel_id=self.interaction.channel_id,
            parent_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
            interaction_id=self.interaction.id,
            moderator=permissions.moderates(
                self.member, self.interaction.permissions, self.settings
            ),
            can_post=not self.missing,
        )

    def actor_in(self, place: Place | None, reason: str | None = None) -> Actor:
        """The same member acting in another channel, with their standing there."""
        actor = replace(self.actor, reason=reason)
        if place is None or place.id == actor.channel_id:
            return actor
        if not place.permissions.view_channel:
            raise Denied(Why.CHANNEL_HIDDEN)
        moderator = permissions.moderates(self.member, place.permissions, self.settings)
        return replace(actor, channel_id=place.id, moderator=moderator, can_post=None)

    def require_moderator(self) -> None:
        if not self.actor.moderator:
            raise Denied(Why.MODERATOR_ONLY)

    def require_server_moderator(self) -> None:
        """Standing in one channel is not enough for what reaches into all of them."""
        if not permissions.moderates(self.member, self.member.guild_permissions, self.settings):
            raise Denied(Why.SERVER_MODERATOR_ONLY if self.actor.moderator else Why.MODERATOR_ONLY)

    def require_manager(self) -> None:
        if not permissions.manages(self.interaction.permissions):
            raise Denied(Why.MANAGER_ONLY)

    @contextmanager
    def cooldown(self, command: str, seconds: float = COOLDOWN) -> Iterator[None]:
        """Only what goes through is charged, so that a refusal can be put right at once."""
        key = (self.guild_id, self.member.id, command)
        self.host.cooldowns.start(key, seconds)
        try:
            yield
        except Exception:
            self.host.cooldowns.lift(key)
            raise

    async def tell(self, words: str) -> None:
        await self.reply.send(Card(words), private=True)
