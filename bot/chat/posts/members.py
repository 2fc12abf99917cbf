"""Asks Discord who is still on a server. Without the members intent, it never says who leaves."""

import logging

import discord

from bot.chat.posts.poster import require_lasting
from bot.chat.sending.cdn import avatar_address
from bot.chat.sending.channels import Channels
from bot.chat.sending.pace import Pace
from bot.chat.sending.trouble import TROUBLE, code_of, explain
from bot.host.games.avatars import Avatars
from bot.host.runtime.owed import TryAgain

log = logging.getLogger(__name__)

MEMBER_GONE, _ACCOUNT_GONE = 10007, 10013


class Members:
    """`pace` is the one that holds back the news. A failure that may pass raises `TryAgain`."""

    def __init__(self, channels: Channels, pace: Pace, avatars: Avatars) -> None:
        self._channels = channels
        self._pace = pace
        self._avatars = avatars

    def server(self, guild_id: int) -> discord.Guild:
        guild = self._channels.guild(guild_id)
        if not guild or guild.unavailable:
            raise TryAgain("the server is unavailable")
        return guild

    async def has(self, guild_id: int, user_id: int) -> bool:
        """False only on Discord's word, so that a refusal to answer costs nobody their title."""
        guild = self.server(guild_id)
        await self._pace.turn()
        try:
            member = await self._channels.member(guild, user_id)
            # They are about to be in a picture, and may not have used the bot for days.
            self._avatars.note(guild_id, user_id, avatar_address(member))
        except TROUBLE as trouble:
            require_lasting(trouble)
            if code_of(trouble) in (MEMBER_GONE, _ACCOUNT_GONE):
                self._avatars.note(guild_id, user_id, None)
                return False
            log.warning("Could not look up a member of server %s: %s", guild_id, explain(trouble))
        return True
