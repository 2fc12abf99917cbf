"""Where games and races may be opened, and by whom."""

from collections.abc import Callable

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.servers.settings_cache import SettingsCache
from storage.model.settings import ServerSettings
from storage.servers.servers import ServerStore


def is_allowed(actor: Actor, settings: ServerSettings) -> bool:
    """Whether games may open here.

    A setting for a thread overrides the one for its parent channel.
    """
    for place in (actor.channel_id, actor.parent_id):
        if place in (*settings.channels, *settings.blocked_channels):
            return place in settings.channels
    return settings.allows_unlisted_channels


class Access:
    def __init__(
        self, settings: SettingsCache, servers: ServerStore, date: Callable[[], float]
    ) -> None:
        self._settings = settings
        self._servers = servers
        self._date = date

    async def settings_if_allowed(self, actor: Actor, *, daily: bool = False) -> ServerSettings:
        """The `daily` race is also played from the news channel, where its button is."""
        settings = await self._settings.get(actor.guild_id)
        from_the_news = daily and actor.channel_id == settings.news_channel
        if not (from_the_news or is_allowed(actor, settings)):
            raise Denied(Why.CHANNEL_NOT_ALLOWED, channels=settings.channels)
        await self.require_not_banned(actor)
        return settings

    async def require_not_banned(self, actor: Actor) -> None:
        if await self.is_banned(actor.guild_id, actor.user_id):
            raise Denied(Why.BANNED)

    async def is_allowed_here(self, actor: Actor) -> bool:
        return is_allowed(actor, await self._settings.get(actor.guild_id))

    async def today(self, guild_id: int) -> int:
        """By the server's own calendar."""
        return await self._settings.today(guild_id, self._date())

    async def is_banned(self, guild_id: int, user_id: int) -> bool:
        return await self._servers.is_banned(guild_id, user_id, self._date())
