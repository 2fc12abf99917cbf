"""One interaction as its handler sees it, and what the handler may answer."""

from collections.abc import Awaitable, Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import discord
from discord.app_commands import AppCommandChannel, AppCommandThread

from bot.chat import markup, permissions
from bot.chat.cards.card import Button, Card
from bot.chat.live.boards import LiveBoards
from bot.chat.live.loop import Update
from bot.chat.live.race_cards import Send
from bot.chat.sending.trouble import DEADLINE, in_time
from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.games.change import Change
from bot.host.services import Services
from bot.text.language import LOCALES, speaking
from storage.model.match import Match
from storage.model.race import Race
from storage.model.settings import ServerSettings
from storage.model.summary import Summary
from storage.model.tiles import TileRace

T = TypeVar("T")
ChosenChannel = AppCommandChannel | AppCommandThread


class Shown(Enum):
    """Where a button of a game or a race is shown."""

    ON_THE_BOARD = auto()
    AT_A_STEP = auto()  # On the board too, for one move.
    AFTER_THE_END = auto()
    ON_A_RACE = auto()


class Click(NamedTuple):
    """What a clicked button says of its game or race."""

    shown: Shown
    id: int
    step: int | None


class InPlace(NamedTuple):
    """A card to take the place of the message whose button was clicked."""

    card: Card


class Written(NamedTuple):
    """A public answer that the handler sends itself, because it needs the message's id.

    `write` is called with the function that sends it.
    """

    write: Callable[[Send], Awaitable[None]]


# A string is sent privately. A `Change` or an `Update` is shown as the live board.
Answer = str | Card | InPlace | Change | Update | Written | discord.ui.Modal


@dataclass
class Request:
    """`game_id` is set for a click on a game's board or ping.

    `in_a_thread` is the button to offer if a new game is refused because the channel is taken.
    """

    interaction: discord.Interaction[Any]
    member: discord.Member
    settings: ServerSettings
    services: Services
    live: LiveBoards
    game_id: int | None = None
    click: Click | None = None
    from_ping: bool = False
    elsewhere: Actor | None = None
    in_a_thread: Button | None = None
    _lifts: list[Callable[[], object]] = field(default_factory=list)

    @cached_property
    def missing(self) -> list[str]:
        """The permissions that the bot lacks for posting here other than in answer to someone."""
        in_thread = isinstance(self.interaction.channel, discord.Thread)
        return permissions.missing(self.interaction.app_permissions, in_thread)

    @property
    def bot_is_absent(self) -> bool:
        """Whether the server has the commands but not the bot as a member.

        The Developer Portal's default install link leaves it that way.
        """
        return self.interaction.client.get_guild(self.member.guild.id) is None

    @property
    def can_post(self) -> bool | None:
        """Whether the bot can post here, or None if that is not known.

        Permissions do not say whether the bot has joined a private thread. If the thread is not
        cached, only trying to post will tell.
        """
        if self.missing or self.bot_is_absent:
            return False
        place = self.interaction.channel
        private = isinstance(place, discord.Thread) and place.is_private()
        return (
            None if private and not self.member.guild.get_thread(place.id if place else 0) else True
        )

    @cached_property
    def actor(self) -> Actor:
        manager = permissions.manages(self.interaction.permissions)
        interaction, member, channel = self.interaction, self.member, self.interaction.channel
        assert interaction.guild_id is not None and interaction.channel_id is not None
        in_thread = isinstance(channel, discord.Thread)
        writing = "send_messages_in_threads" if in_thread else "send_messages"
        return Actor(
            user_id=member.id,
            name=markup.member_name(member).replace("\0", ""),
            guild_id=interaction.guild_id,
            channel_id=interaction.channel_id,
            parent_id=channel.parent_id if isinstance(channel, discord.Thread) else None,
            in_private_thread=isinstance(channel, discord.Thread) and channel.is_private(),
            interaction_id=interaction.id,
            moderator=permissions.moderates(member, interaction.permissions, self.settings),
            server_moderator=manager
            or permissions.moderates(member, member.guild_permissions, self.settings),
            manager=manager,
            may_write=not permissions.lacking(interaction.permissions, [writing]),
            can_post=self.can_post,
        )

    def actor_in(self, place: ChosenChannel | None, reason: str | None = None) -> Actor:
        """The same member acting on another channel, with the permissions that they have there."""
        actor = replace(self.actor, reason=reason and reason.replace("\0", ""))
        if place is None or place.id == actor.channel_id:
            return actor
        if not place.permissions.view_channel:
            raise Denied(Why.CHANNEL_HIDDEN)
        moderator = permissions.moderates(self.member, place.permissions, self.settings)
        self.elsewhere = replace(actor, channel_id=place.id, moderator=moderator, can_post=None)
        return self.elsewhere

    def privately(self) -> AbstractContextManager[None]:
        """Switch to the member's own language if the bot has it, and otherwise the server's."""
        return speaking(LOCALES.get(self.interaction.locale.value, self.settings.language))

    def can_view(self, channel_id: int) -> bool:
        place = self.member.guild.get_channel_or_thread(channel_id)
        return place is not None and place.permissions_for(self.member).view_channel

    def sees(self, match: Match | Summary | Race | TileRace) -> bool:
        return permissions.can_see(self.interaction, match)

    def give_up_place(self) -> None:
        """Call this before waiting for Discord, which must not hold up other interactions."""
        self.services.admission.leave(self.interaction.id)

    async def ask_discord(self, asking: Awaitable[T], seconds: float = DEADLINE) -> T:
        self.give_up_place()
        return await in_time(asking, seconds)

    def lift_cooldowns(self) -> None:
        for lift in self._lifts:
            lift()

    def cool_down(self, command: str, actor: Actor | None = None) -> None:
        """Start the command's cooldown.

        It is lifted if the command is then refused, so that the member can correct it and try again
        at once.
        """
        self._lifts.append(self.services.cooldowns.start(actor or self.actor, command))
