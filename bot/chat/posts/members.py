"""Asks Discord who is still on a server. Without the members intent, it never says who leaves."""

import asyncio
import logging
from collections.abc import Callable
from weakref import WeakValueDictionary

import discord
from cachetools import TTLCache

from bot.chat.posts.poster import require_lasting
from bot.chat.sending.cdn import avatar_address
from bot.chat.sending.channels import Channels
from bot.chat.sending.trouble import TROUBLE, code_of, explain
from bot.host.games.avatars import MEMBERS_KEPT, Avatars
from bot.host.runtime.bot_time import HOUR
from bot.host.runtime.owed import TryAgain

log = logging.getLogger(__name__)

MEMBER_GONE, _ACCOUNT_GONE = 10007, 10013
# Long enough for one midnight, whose day, week and month often have the same winners.
_ANSWER_LIFE = HOUR

# A server's id and a user's.
_Key = tuple[int, int]


class Members:
    """A failure that may pass raises `TryAgain`."""

    def __init__(self, channels: Channels, avatars: Avatars, clock: Callable[[], float]) -> None:
        self._channels = channels
        self._avatars = avatars
        self._answers = TTLCache[_Key, bool, float](MEMBERS_KEPT, _ANSWER_LIFE, clock)
        self._locks = WeakValueDictionary[_Key, asyncio.Lock]()

    def server(self, guild_id: int) -> discord.Guild:
        guild = self._channels.guild(guild_id)
        if not guild or guild.unavailable:
            raise TryAgain("the server is unavailable")
        return guild

    async def has(self, guild_id: int, user_id: int) -> bool:
        """False only on Discord's word, so that a refusal to answer costs nobody their title."""
        key = guild_id, user_id
        # A week's post and its role can ask about the same member at the same moment.
        async with self._locks.setdefault(key, asyncio.Lock()):
            if (answer := self._answers.get(key)) is not None:
                return answer
            try:
                return await self.get(guild_id, user_id) is not None
            except TROUBLE as trouble:
                cause = explain(trouble)
                log.warning("Could not look up a member of server %s: %s", guild_id, cause)
                return True

    async def get(self, guild_id: int, user_id: int) -> discord.Member | None:
        """None if they have left. A lasting failure raises Discord's error.

        This always asks Discord, because a member's roles say what they may do now.
        """
        guild, member = self.server(guild_id), None
        await self._channels.let_games_go_first()
        try:
            member = await self._channels.member(guild, user_id)
        except TROUBLE as trouble:
            require_lasting(trouble)
            if code_of(trouble) not in (MEMBER_GONE, _ACCOUNT_GONE):
                raise
        self._answers[guild_id, user_id] = member is not None
        # They may be about to be in a picture, and not have used the bot for days.
        self._avatars.note(guild_id, user_id, avatar_address(member) if member else None)
        return member
