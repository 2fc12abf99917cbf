"""Erases a person, and drops every cached copy of what was erased."""

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.matches import Matches
from bot.host.server_settings import SettingsCache
from storage.erasure import Erasure, StillSeated


class Privacy:
    def __init__(self, erasure: Erasure, matches: Matches, settings: SettingsCache) -> None:
        self._erasure = erasure
        self._matches = matches
        self._settings = settings

    async def require_may_forget(self, actor: Actor) -> None:
        if await self._erasure.is_seated(actor.user_id):
            raise Denied(Why.STILL_SEATED)

    async def forget(self, actor: Actor) -> None:
        try:
            await self._erasure.forget(actor.user_id)
        except StillSeated:
            raise Denied(Why.STILL_SEATED) from None
        self._matches.forget()

    def server_purged(self, guild_id: int) -> None:
        self._settings.forget(guild_id)
        self._matches.forget()
