"""Does what the bot owes a server, such as a result's post, across outages, crashes and processes.

Each item is a row, written in the same transaction as its cause and deleted once it is done. Until
then it is tried again, with waits that grow to a limit. A try that landed unseen is thus repeated:
twice is better than never.

A new kind of work needs a `Topic`, a call of `owe` where its cause is saved, and a `Duty` in
`chat/posts/duties.py`.
"""

import logging
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

from bot.host.runtime.bot_time import DAY, MINUTE, BotTime
from bot.host.runtime.scheduler import Kind, Priority, Rank, Reach, Scheduler, ServerAway, Timer
from storage.model.log_entry import LogEntry
from storage.model.owed import Contents, Item, Topic
from storage.model.scope import Scope
from storage.servers.owed import OwedStore

log = logging.getLogger(__name__)

# How long an item that names a person is kept, if it cannot be done.
PERSONAL_LIFE = 7 * DAY
# Seconds. It is longer than a request can take, so that two tries do not overlap.
_SHORTEST_WAIT = 15
_LONGEST_WAIT = {
    Priority.PEOPLE_WAIT: 20,
    Priority.TIMELY: 10 * MINUTE,
    Priority.HOUSEKEEPING: 10 * MINUTE,
}
# At midnight the days' posts go first, as they invite members to the new day's race. Weeks and
# months go last, which is also after the dailies that count towards them have been closed.
_RANKS = {
    Topic.DAY: Rank.FIRST,
    Topic.WEEK: Rank.LAST,
    Topic.MONTH: Rank.LAST,
    Topic.ROLE: Rank.LAST,
}


class TryAgain(Exception):
    """Raised by a duty whose failure may pass."""


@dataclass(frozen=True)
class Duty:
    """How the items of one topic are done.

    `do` must be safe to repeat. It returns an entry for the log channel for each failure that
    trying again would not mend. With `in_order`, a server's items are done one at a time, lowest
    subject first, so a crowd of them takes only one of the scheduler's places.
    """

    do: Callable[[Item, Contents], Awaitable[Sequence[LogEntry]]]
    priority: Priority = Priority.HOUSEKEEPING
    in_order: bool = False

    def wait_after(self, tried_for: float) -> float:
        """Waiting as long again as all the tries so far have taken doubles the wait each time."""
        return min(max(tried_for, _SHORTEST_WAIT), _LONGEST_WAIT[self.priority])


class Owed:
    """An item's times are by Discord's calendar, as the end of a week is.

    A timer's key is its item or, if the items are done in order, their topic.
    """

    def __init__(self, stored: OwedStore, scheduler: Scheduler, time: BotTime) -> None:
        self._stored = stored
        self._scheduler = scheduler
        self._time = time
        self._duties: dict[Topic, Duty] = {}
        self._doing = dict[Topic, Kind]()
        self._looking = Kind("owed items", Priority.PEOPLE_WAIT, self._look)
        scheduler.fill_from(self._take_up)

    def register(self, topic: Topic, duty: Duty) -> None:
        self._duties[topic] = duty
        rank = _RANKS.get(topic, Rank.USUAL)
        self._doing[topic] = Kind("owed item", duty.priority, self._do_what_is_due, rank)

    def look_soon(self, guild_id: int) -> None:
        """The database calls this after each transaction that owed the server something."""
        self._scheduler.set_no_later(Timer(self._looking, guild_id, None), self._time.now())

    async def look_at(self, scope: Scope) -> list[Item]:
        """Deletes what has expired, sets the timers of the rest, and returns the rest."""
        now, skew = self._time.calendar(), self._time.skew
        expiries = await self._stored.next_expiries(scope)
        if any(expiry <= now for expiry in expiries.values()):
            count = await self._stored.drop_expired(scope, now)
            log.warning("Gave up %s log entries or shared runs that could not be posted", count)
            expiries = await self._stored.next_expiries(scope)
        for guild_id, expiry in expiries.items():
            self._scheduler.set_no_later(Timer(self._looking, guild_id, None), expiry - skew)
        owed = await self._stored.owed(scope)
        timers: dict[Timer, float] = {}
        for item, due_at in owed:
            if item.kind in self._duties:
                # Items that are done in order share a timer, which takes the first one's time.
                timers.setdefault(self._timer(item), due_at)
        for timer, due_at in timers.items():
            self._scheduler.set_no_later(timer, due_at - skew)
        return [item for item, _due_at in owed]

    async def do_now(self, item: Item) -> bool:
        """Tries the item if it is due. Returns whether it is no longer owed."""
        duty, now = self._duties.get(item.kind), self._time.calendar()
        if duty and (contents := await self._stored.claim(item, now, duty.wait_after)):
            try:
                reports = await duty.do(item, contents)
            except TryAgain as cause:
                log.warning(
                    "Will try again for server %s (%s): %s", item.guild_id, item.kind, cause
                )
            else:
                await self._stored.done(item, contents, reports)
        return item not in await self.look_at(item.guild_id)

    def _timer(self, item: Item) -> Timer:
        duty = self._duties[item.kind]
        key = item.kind if duty.in_order else item
        return Timer(self._doing[item.kind], item.guild_id, key)

    async def _take_up(self, scope: Scope, _heard_at: float) -> None:
        await self.look_at(scope)

    async def _look(self, timer: Timer, _reach: Reach) -> None:
        await self.look_at(timer.guild_id)

    async def _do_what_is_due(self, timer: Timer, reach: Reach) -> None:
        if reach is Reach.NO_BOT_MEMBER:
            raise ServerAway
        item = timer.key
        if isinstance(item, Topic):
            item = await self._stored.first(timer.guild_id, item)
        if item:
            await self.do_now(item)
