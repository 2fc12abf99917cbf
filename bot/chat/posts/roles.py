"""Which role may be a prize, and giving it. A prize must never be a way to gain powers."""

import logging
from collections.abc import Awaitable, Callable

import discord

from bot.chat import markup
from bot.chat.cards.refusal import refusal_card
from bot.chat.sending.channels import Channels
from bot.chat.sending.trouble import TROUBLE, code_of, explain
from bot.host.denial import Denied, Why
from bot.text.language import _
from storage.model.settings import Holder

log = logging.getLogger(__name__)

_MEMBER_GONE, _ROLE_GONE, _OWNER_LACKS_2FA = 10007, 10011, 60003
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


def objection(
    guild: discord.Guild, role: discord.Role | None, chooser: discord.Member | None
) -> Denied | None:
    if role is None:
        return Denied(Why.ROLE_GONE)
    if role.is_default() or role.managed:
        return Denied(Why.ROLE_NOT_FOR_MEMBERS)
    granted = role.permissions
    for channel in guild.channels:
        granted |= channel.overwrites_for(role).pair()[0]
    if powers := [name.replace("_", " ").title() for name, on in granted & _POWERS if on]:
        return Denied(Why.ROLE_HAS_POWERS, permissions=", ".join(powers))
    if guild.me is None or not guild.me.guild_permissions.manage_roles:
        return Denied(Why.BOT_CANNOT_GIVE_ROLES)
    if not role.is_assignable():
        return Denied(Why.ROLE_ABOVE_BOT)
    if chooser is None:
        return Denied(Why.ROLE_CHOOSER_GONE)
    outranks = chooser.guild_permissions.manage_roles and chooser.top_role > role
    if not outranks and chooser.id != guild.owner_id:
        return Denied(Why.ROLE_ABOVE_CHOOSER)
    return None


class ServerRoles:
    """Tries each thing once. `failures` is then what to tell the log channel."""

    def __init__(self, guild: discord.Guild, channels: Channels) -> None:
        self.failures: list[str] = []
        self._guild = guild
        self._channels = channels

    async def may_grant(self, role_id: int, chooser: int | None) -> bool:
        member = None
        try:
            member = await self._channels.member(self._guild, chooser) if chooser else None
        except TROUBLE as trouble:
            if code_of(trouble) != _MEMBER_GONE:
                return self._failed(_("The champion's role was not passed on."), _cause(trouble))
        if no := objection(self._guild, self._guild.get_role(role_id), member):
            return self._failed(
                _("The champion's role was not passed on."), refusal_card(no).content
            )
        return True

    async def give(self, holder: Holder) -> bool:
        player = markup.user(holder.user_id)
        words = _("I could not give the champion's role to {player}.", player=player)
        return await self._try(self._channels.give_role, holder, words)

    async def take(self, holder: Holder) -> bool:
        player = markup.user(holder.user_id)
        words = _("I could not take the champion's role from {player}.", player=player)
        return await self._try(self._channels.take_role, holder, words, _MEMBER_GONE, _ROLE_GONE)

    async def _try(
        self,
        change: Callable[[int, Holder], Awaitable[None]],
        holder: Holder,
        words: str,
        *harmless: int,
    ) -> bool:
        try:
            await change(self._guild.id, holder)
        except TROUBLE as trouble:
            return code_of(trouble) in harmless or self._failed(words, _cause(trouble))
        return True

    def _failed(self, what: str, why: str | None) -> bool:
        log.warning("The champion's role on server %s: %s", self._guild.id, why)
        self.failures.append(f"⚠️ {what} {why}")
        return False


def _cause(trouble: Exception) -> str:
    if code_of(trouble) == _MEMBER_GONE:
        return _("They have left the server.")
    if code_of(trouble) == _OWNER_LACKS_2FA:
        return _("This server requires the bot's owner to turn on two-factor authentication.")
    return _("Discord's answer: {answer}", answer=markup.plain(explain(trouble)))
