"""Does what the bot owes a server, such as a result's post, across crashes and processes.

Each item is a row, written in the same transaction as its cause and deleted once it is done.

For a few minutes, Discord drops a second post with the same nonce, so trying again is safe for that
long. After that, the channel has to be searched first.
"""

from collections.abc import Awaitable, Callable

from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.scheduler import Kind, Priority, Reach, Scheduler, ServerAway, Timer
from bot.host.runtime.tasks import Tasks
from storage.model.owed import Item, Topic
from storage.model.scope import Scope
from storage.servers.owed import OwedStore

NONCE_LIFE = 120
_CLAIMED_FOR = 15

# Does one item, and returns False if trying again could help. Its second argument is None, or the
# time of an earlier try that may have landed and that the nonce no longer covers.
Deliver = Callable[[Item, float | None], Awaitable[bool]]


class Owed:
    """An item's due time is by Discord's calendar, as the end of a week is."""

    def __init__(
        self, stored: OwedStore, scheduler: Scheduler, tasks: Tasks, time: BotTime
    ) -> None:
        self.deliver: Deliver | None = None
        self._stored = stored
        self._scheduler = scheduler
        self._tasks = tasks
        self._time = time
        self._awaited = Kind("result", Priority.PEOPLE_WAIT, self._do_what_is_due)
        self._other = Kind("post", Priority.HOUSEKEEPING, self._do_what_is_due)
        scheduler.fill_from(lambda scope, _heard_at: self.look_at(scope))

    def expect(self, item: Item) -> None:
        """Call this after a save that may have made `item` owed."""
        if not self._scheduler.is_set(self._timer(item)):
            self._tasks.spawn(self.look_at(item.guild_id))

    async def look_at(self, scope: Scope) -> None:
        """Sets a timer for each item that is stored."""
        for item, due_at in await self._stored.owed(scope):
            self._scheduler.set(self._timer(item), due_at - self._time.skew)

    async def do_now(self, item: Item) -> bool:
        """Returns whether the item is no longer owed."""
        now = self._time.calendar()
        since = await self._stored.claim(item, now, now + _CLAIMED_FOR)
        unsure_since = since if since and now - since > NONCE_LIFE else None
        if since and self.deliver and await self.deliver(item, unsure_since):
            await self._stored.done(item)
        self._scheduler.cancel(self._timer(item))
        await self.look_at(item.guild_id)
        return not self._scheduler.is_set(self._timer(item))

    def _timer(self, item: Item) -> Timer:
        return Timer(self._awaited if item.kind is Topic.RACE else self._other, item.guild_id, item)

    async def _do_what_is_due(self, timer: Timer, reach: Reach) -> None:
        if reach is Reach.NO_BOT_MEMBER:
            raise ServerAway
        await self.do_now(timer.key)
