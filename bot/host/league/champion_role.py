"""Which role may be a server's prize, and passing it on once a week."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from bot.host.denial import Denied, Why
from bot.host.league.crowning import Crowning, IsMember
from bot.host.servers.settings_cache import SettingsCache
from storage.league.champions import Champions
from storage.model.owed import Item, Topic
from storage.model.settings import Holder


@dataclass(frozen=True, kw_only=True)
class RoleFacts:
    """What Discord says of a role. `powers` and `hidden_channels` are in words, and may be empty.

    `chooser_could_give` is None if whoever chose the role has gone.
    """

    id: int
    is_for_members: bool
    powers: str
    bot_gives_roles: bool
    is_below_bot: bool
    chooser_could_give: bool | None
    hidden_channels: str


def objection_to(role: RoleFacts | None, made_role: int | None) -> Denied | None:
    """A prize must never be a way to gain powers."""
    if role is None:
        return Denied(Why.ROLE_GONE)
    if not role.is_for_members:
        return Denied(Why.ROLE_NOT_FOR_MEMBERS)
    if role.powers:
        return Denied(Why.ROLE_HAS_POWERS, permissions=role.powers)
    if not role.bot_gives_roles:
        return Denied(Why.BOT_CANNOT_GIVE_ROLES)
    if not role.is_below_bot:
        return Denied(Why.ROLE_ABOVE_BOT)
    if role.chooser_could_give is None:
        return Denied(Why.ROLE_CHOOSER_GONE)
    if not role.chooser_could_give:
        return Denied(Why.ROLE_ABOVE_CHOOSER)
    # The role that the bot made began with no powers in any channel, hidden or not.
    if role.hidden_channels and role.id != made_role:
        return Denied(Why.ROLE_UNCHECKED, hidden=role.hidden_channels)
    return None


class Roles(Protocol):
    """One server's, in Discord. A failure that may pass raises `TryAgain`.

    `give` and `take` say whether they worked, and report why not.
    """

    async def facts(self, role_id: int, chooser: int | None) -> RoleFacts | None: ...
    def report(self, objection: Denied) -> None: ...
    async def is_missing(self, holder: Holder) -> bool: ...
    async def give(self, holder: Holder) -> bool: ...
    async def take(self, holder: Holder) -> bool: ...


class ChampionRole:
    def __init__(self, stored: Champions, crowning: Crowning, settings: SettingsCache) -> None:
        self._stored = stored
        self._crowning = crowning
        self._settings = settings
        self._roles_of: Callable[[int], Roles]

    def register(self, roles_of: Callable[[int], Roles]) -> None:
        """`roles_of` takes a server's id."""
        self._roles_of = roles_of

    async def objection(self, guild_id: int) -> Denied | None:
        """Why the role would not be given now. Monday, `/settings` and set-up all ask here."""
        settings = await self._settings.get(guild_id)
        if not settings.champion_role:
            return None
        chooser = await self._stored.chooser(guild_id)
        try:
            facts = await self._roles_of(guild_id).facts(settings.champion_role, chooser)
        except Denied as unchecked:
            return unchecked
        return objection_to(facts, settings.made_role)

    async def champion_without_it(self, guild_id: int) -> int | None:
        """A holder is noted before the grant, so one whom Discord refused is found here."""
        role_id = (await self._settings.get(guild_id)).champion_role
        for holder in await self._stored.holders(guild_id):
            if holder.role_id == role_id and await self._roles_of(guild_id).is_missing(holder):
                return holder.user_id
        return None

    async def pass_on(self, guild_id: int, week: int, roles: Roles, is_member: IsMember) -> None:
        """Safe to repeat after a crash. The last champion's week is up even if nobody follows."""
        role_id, new = (await self._settings.get(guild_id)).champion_role, []
        old = await self._stored.holders(guild_id)
        period = Item(guild_id, Topic.WEEK, week)
        if role_id and (champion := await self._crowning.champion(period, is_member)):
            if no := await self.objection(guild_id):
                roles.report(no)
            else:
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
