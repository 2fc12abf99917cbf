"""Servers' settings, cached: every interaction needs them, and only this process changes them."""

import logging
from collections.abc import Callable

from cachetools import LRUCache

from storage.model.log_entry import LogEntry
from storage.model.settings import ServerSettings
from storage.servers.servers import ServerStore

log = logging.getLogger(__name__)

_CACHED_SERVERS = 5000


class SettingsCache:
    def __init__(self, servers: ServerStore) -> None:
        self._servers = servers
        self._known = LRUCache[int, ServerSettings](_CACHED_SERVERS)
        self._changes = 0

    async def get(self, guild_id: int, application_id: int | None = None) -> ServerSettings:
        settings = self._known.get(guild_id)
        if settings is None:
            changes = self._changes
            settings = await self._servers.settings(guild_id, application_id)
            if settings.damaged:
                log.warning("Server %s has damaged settings: %s", guild_id, settings.damaged)
            # If any settings changed during the read, it may have returned old ones, so do not
            # cache it.
            if changes == self._changes:
                self._known[guild_id] = settings
        return settings

    async def today(self, guild_id: int, now: float) -> int:
        return (await self.get(guild_id)).calendar.day_at(now)

    def known_language(self, guild_id: int | None) -> str | None:
        """The server's language if it is cached, for an answer that cannot wait for the
        database."""
        settings = self._known.get(guild_id or 0)
        return settings.language if settings else None

    async def change(
        self,
        guild_id: int,
        change: Callable[[ServerSettings], ServerSettings],
        entry: LogEntry | None = None,
    ) -> ServerSettings:
        try:
            return await self._servers.change(guild_id, change, entry)
        finally:
            self.forget(guild_id)

    def forget(self, guild_id: int) -> None:
        self._changes += 1
        self._known.pop(guild_id, None)
