"""Looks at the champion's role in Discord, and gives it and takes it back."""

import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress

import discord

from bot.chat import markup
from bot.chat.cards.news import role_refused_card
from bot.chat.cards.refusal import refusal_card
from bot.chat.posts.members import MEMBER_GONE, Members
from bot.chat.posts.poster import discords_answer, require_lasting
from bot.chat.sending.channels import Channels
from bot.chat.sending.trouble import TROUBLE, code_of
from bot.host.denial import Denied, Why
from bot.host.league.champion_role import RoleFacts
from bot.host.servers.log_entries import Log
from bot.host.services import Services
from bot.text.language import _, speaking
from storage.model.log_entry import Act, LogEntry
from storage.model.match import Place
from storage.model.owed import Contents, Item
from storage.model.settings import Holder

log = logging.getLogger(__name__)

_ROLE_GONE, _OWNER_LACKS_2FA = 10011, 60003
_CHANNELS_NAMED = 10
_POWERS = discord.Permissions.elevated() | discord.Permissions(
    view_audit_log=True,
    view_guild_insights=True,
    mention_everyone=True,
    mute_members=True,
    deafen_members=True,
    move_members=True,
    manage_nicknames=True,
    manage_events=True,
    pin_messages=True,
)


def role_facts(
    guild: discord.Guild, role_id: int | None, chooser: discord.Member | None
) -> RoleFacts | None:
    """None if the role is gone."""
    if not (role := guild.get_role(role_id or 0)):
        return None
    granted = role.permissions
    for channel in guild.channels:
        granted |= channel.overwrites_for(role).pair()[0]
    hidden = [each.id for each in guild.channels if guild.me and _hides_its_overwrites(each)]
    return RoleFacts(
        id=role.id,
        is_for_members=not (role.is_default() or role.managed),
        powers=", ".join(name.replace("_", " ").title() for name, on in granted & _POWERS if on),
        bot_gives_roles=bool(guild.me and guild.me.guild_permissions.manage_roles),
        is_below_bot=bool(guild.me and role.is_assignable()),
        chooser_could_give=_could_give(chooser, role) if chooser else None,
        hidden_channels=markup.channels(hidden[:_CHANNELS_NAMED]),
    )


def _could_give(member: discord.Member, role: discord.Role) -> bool:
    outranks = member.guild_permissions.manage_roles and member.top_role > role
    return outranks or member.id == member.guild.owner_id


def _hides_its_overwrites(channel: discord.abc.GuildChannel) -> bool:
    """Whether Discord may have left out what roles can do in this channel.

    For a channel that the bot cannot view, Discord may send only an overwrite that shuts everyone
    out. It flags such a channel, but discord.py drops the flag. Any other overwrite shows that the
    true ones were sent.
    """
    guild = channel.guild
    if channel.permissions_for(guild.me).view_channel:
        return False
    return all(target.id == guild.id for target in channel.overwrites)


class WeeklyRole:
    """A server's weeks are done in order, so a late try cannot bring back an old champion."""

    def __init__(self, services: Services, channels: Channels, members: Members) -> None:
        self._services = services
        self._channels = channels
        self._members = members

    def roles_of(self, guild_id: int) -> "ServerRoles":
        guild = self._members.server(guild_id)
        return ServerRoles(guild, self._channels, self._members, self._services.log)

    async def pass_on(self, item: Item, _contents: Contents) -> list[LogEntry]:
        services, guild_id, roles = self._services, item.guild_id, self.roles_of(item.guild_id)
        settings = await services.settings.get(guild_id)
        with speaking(settings.language):
            await services.champion_role.pass_on(guild_id, item.subject, roles, self._members.has)
            refused = any(Act.ROLE_NOT_GIVEN in failure.deed.acts for failure in roles.failures)
            if refused and settings.news_channel:
                # The week's post tells only of what can be known without trying.
                with suppress(*TROUBLE):
                    occasion = ":".join(map(str, item))
                    await self._channels.post(
                        Place(guild_id, settings.news_channel), role_refused_card(), occasion
                    )
        return roles.failures


class ServerRoles:
    """A failure that may pass raises `TryAgain`. The others are gathered in `failures`."""

    def __init__(
        self, guild: discord.Guild, channels: Channels, members: Members, server_log: Log
    ) -> None:
        self.failures: list[LogEntry] = []
        self._guild = guild
        self._channels = channels
        self._members = members
        self._server_log = server_log

    async def facts(self, role_id: int, chooser: int | None) -> RoleFacts | None:
        guild = self._guild
        try:
            member = await self._members.get(guild.id, chooser) if chooser else None
        except TROUBLE as trouble:
            raise Denied(Why.ROLE_CHOOSER_UNCHECKED, answer=_cause(trouble)) from None
        return role_facts(guild, role_id, member)

    def report(self, objection: Denied) -> None:
        self._failed(Act.ROLE_NOT_PASSED_ON, refusal_card(objection).content or "")

    async def is_missing(self, holder: Holder) -> bool:
        """False for someone who has left."""
        try:
            member = await self._members.get(self._guild.id, holder.user_id)
        except TROUBLE:
            return False
        return member is not None and member.get_role(holder.role_id) is None

    async def give(self, holder: Holder) -> bool:
        return await self._try(self._channels.give_role, holder, Act.ROLE_NOT_GIVEN)

    async def take(self, holder: Holder) -> bool:
        take = self._channels.take_role
        return await self._try(take, holder, Act.ROLE_NOT_TAKEN, MEMBER_GONE, _ROLE_GONE)

    async def _try(
        self,
        change: Callable[[int, Holder], Awaitable[None]],
        holder: Holder,
        failure: Act,
        *harmless: int,
    ) -> bool:
        try:
            await change(self._guild.id, holder)
        except TROUBLE as trouble:
            require_lasting(trouble)
            if code_of(trouble) not in harmless:
                return self._failed(failure, _cause(trouble), holder.user_id)
        return True

    def _failed(self, failure: Act, cause: str, user_id: int | None = None) -> bool:
        log.warning("The champion's role on server %s: %s", self._guild.id, cause)
        self.failures.append(self._server_log.failure(self._guild.id, failure, cause, user_id))
        return False


def _cause(trouble: Exception) -> str:
    if code_of(trouble) == MEMBER_GONE:
        return _("They have left the server.")
    if code_of(trouble) == _OWNER_LACKS_2FA:
        return _("This server requires the bot's owner to turn on two-factor authentication.")
    return discords_answer(trouble)
