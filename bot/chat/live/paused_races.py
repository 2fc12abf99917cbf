"""Ends a paused race whose channel was deleted while the bot was not listening.

Discord does not repeat that event, and a paused race makes no request that would find it out.
"""

from bot.chat.sending.channels import Channels
from bot.chat.sending.trouble import TROUBLE, UNKNOWN_CHANNEL, code_of, is_transient
from bot.host.runtime.bot_time import MINUTE
from bot.host.runtime.scheduler import Kind, Priority, Reach, ServerAway, Timer
from bot.host.services import Services
from storage.model.scope import Scope


class PausedRaces:
    """A timer's key is the race's channel."""

    def __init__(self, services: Services, channels: Channels) -> None:
        self._services = services
        self._channels = channels
        self._kind = Kind("paused race's channel", Priority.HOUSEKEEPING, self._look_up)
        services.scheduler.fill_from(lambda scope, _heard_at: self._take_up(scope))

    async def _take_up(self, scope: Scope) -> None:
        for race in await self._services.races.paused(scope):
            timer = Timer(self._kind, race.place.guild_id, race.place.channel_id)
            self._services.scheduler.set(timer, self._services.time.now())

    async def _look_up(self, timer: Timer, reach: Reach) -> None:
        if reach is Reach.NO_BOT_MEMBER:
            raise ServerAway
        if self._channels.knows(timer.key):
            return
        # An archived thread is missing from the cache too, so only Discord can tell.
        try:
            await self._channels.is_private(timer.key)
        except TROUBLE as trouble:
            if code_of(trouble) == UNKNOWN_CHANNEL:
                await self._services.in_play.channel_deleted(timer.guild_id, timer.key)
            elif is_transient(trouble):
                self._services.scheduler.set(timer, self._services.time.now() + MINUTE)
