"""Sees that each owed post is made once, across crashes and processes, and never in a burst.

Discord drops a second post with the same nonce for a few minutes, so trying again is safe for that
long. After it, the channel has to be searched first.
"""

from collections.abc import Awaitable, Callable

from bot.host.runtime.alarms import Alarm, Alarms, Lapsed, Reach
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.tasks import Tasks
from storage.model.owed import Item
from storage.model.scope import Scope
from storage.servers.owed import NewsStore

POSTS_A_SECOND = 2
NONCE_LIFE = 120
_CLAIMED_FOR = 15

# Takes the time since which it may have landed, where its nonce no longer protects it. Returns
# False where trying again could help.
Post = Callable[[Item, float | None], Awaitable[bool]]


class News(Alarms[Item]):
    """Items are due by Discord's calendar, as a week's end is."""

    def __init__(self, stored: NewsStore, tasks: Tasks, time: BotTime, share: float) -> None:
        super().__init__(tasks, time.now, POSTS_A_SECOND, 1 / share)
        self.post: Post | None = None
        self._stored = stored
        self._time = time

    def expect(self, item: Item) -> None:
        """Call this after saving something that may have made `item` owed."""
        if item not in self._armed:
            self._tasks.spawn(self.look_at(item.guild_id))

    async def look_at(self, scope: Scope) -> None:
        """After something has been added to what is owed."""
        for item, due_at in await self._stored.owed(scope):
            self._arm(Alarm(due_at - self._time.skew, item.guild_id, item))

    async def post_now(self, item: Item) -> bool:
        """Returns whether it is done with."""
        now = self._time.calendar()
        since = await self._stored.claim(item, now, now + _CLAIMED_FOR)
        unsure_since = since if since and now - since > NONCE_LIFE else None
        if since and self.post and await self.post(item, unsure_since):
            await self._stored.done(item)
        self._armed.pop(item, None)
        await self.look_at(item.guild_id)
        return item not in self._armed

    async def take_up(self, scope: Scope, heard_at: float) -> None:
        await self.look_at(scope)

    async def _do_what_is_due(self, alarm: Alarm[Item], reach: Reach) -> None:
        if reach is Reach.NO_BOT_MEMBER:
            raise Lapsed
        await self.post_now(alarm.key)
