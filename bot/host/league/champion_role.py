"""Passes a server's champion's role on, once a week."""

from typing import Protocol

from bot.host.league.crowning import Crowning, IsMember
from bot.host.servers.settings_cache import SettingsCache
from storage.league.champions import Champions
from storage.model.owed import Item, Topic
from storage.model.settings import Holder


class Roles(Protocol):
    """One server's, in Discord. Each says whether it worked, and reports why not.

    A failure that may pass raises `TryAgain` instead.
    """

    async def may_grant(self, role_id: int, chooser: int | None) -> bool: ...
    async def give(self, holder: Holder) -> bool: ...
    async def take(self, holder: Holder) -> bool: ...


class ChampionRole:
    def __init__(self, stored: Champions, crowning: Crowning, settings: SettingsCache) -> None:
        self._stored = stored
        self._crowning = crowning
        self._settings = settings

    async def pass_on(self, guild_id: int, week: int, roles: Roles, is_member: IsMember) -> None:
        """Safe to repeat after a crash. The last champion's week is up even if nobody follows."""
        role_id, new = (await self._settings.get(guild_id)).champion_role, []
        old = await self._stored.holders(guild_id)
        if role_id:
            champion = await self._crowning.champion(Item(guild_id, Topic.WEEK, week), is_member)
            if champion and await roles.may_grant(role_id, await self._stored.chooser(guild_id)):
                new = [Holder(champion.user_id, role_id)]
        for holder in new:
            # Noted first: a grant that landed unseen must still be taken back next week.
            await self._stored.add(guild_id, holder, week)
            await roles.give(holder)
        for holder in old:
            if holder in new:
                continue
            if await roles.take(holder):
                await self._stored.remove(guild_id, holder)
            else:
                # Noted again, so that next week tries once more even if nobody plays.
                await self._stored.add(guild_id, holder, week)
