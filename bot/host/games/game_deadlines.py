"""Wakes each match at its stored deadline, and gives it back the time that the bot was away."""

import math

from cachetools import TLRUCache

from bot.host.denial import Denied, Why
from bot.host.games import time_limits
from bot.host.games.change import Change
from bot.host.games.draft import Draft
from bot.host.games.live_games import Games
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.scheduler import Kind, Priority, Reach, Scheduler, ServerAway, Timer
from engine.observers import Observers
from storage.errors import NewerFormat
from storage.games.deadlines import DeadlineStore
from storage.model.match import Match, Place
from storage.model.scope import Scope

# A countdown that is out by fewer seconds than this is not worth redrawing a board for.
_NOTICEABLE = 3
# A timer that was held rings within this many seconds of the end of the hold.
_HOLD_REMEMBERED = 60


class GameDeadlines:
    """A timer's key is its channel. `postponed` is told of a match whose board still shows the
    countdown from before it got time back."""

    def __init__(
        self, games: Games, stored: DeadlineStore, scheduler: Scheduler, time: BotTime
    ) -> None:
        self.postponed = Observers[Match]()
        self._games = games
        self._stored = stored
        self._scheduler = scheduler
        self._now = time.now
        self._kind = Kind("channel", Priority.PEOPLE_WAIT, self._do_what_is_due)
        # These channels' boards are redrawn at their next timer, so that not all are at once.
        self._postponed: set[int] = set()
        self._held_until = TLRUCache[int, float, float](
            math.inf, lambda _channel, until, _now: until + _HOLD_REMEMBERED, time.now
        )
        scheduler.fill_from(self._take_up)
        games.changes.subscribe(self._follow)

    @property
    def count(self) -> int:
        return self._scheduler.count(self._kind)

    def hold(self, channel_id: int, seconds: float) -> None:
        """The bot cannot post in this channel for a while. Its turn starts afresh afterwards."""
        self._held_until[channel_id] = self._now() + seconds

    async def _take_up(self, scope: Scope, heard_at: float) -> None:
        stored, now = await self._stored.running(scope), self._now()
        # A crash notes no time of stopping. The last save before it is then the best guess.
        saves = (each.saved_at for each in stored if each.saved_at <= self._scheduler.started_at)
        deadlines = time_limits.give_time_back(stored, now - max([heard_at, *saves]), now)
        moved = [new for old, new in zip(stored, deadlines, strict=True) if new is not old]
        await self._stored.move(moved)
        for each in moved:
            self._games.cache.forget(each.channel_id)
        if self._scheduler.started_at < heard_at < now - _NOTICEABLE:
            self._postponed.update(each.channel_id for each in moved)
        for each in deadlines:
            timer = Timer(self._kind, each.guild_id, each.channel_id)
            self._scheduler.set_no_later(timer, each.due_at)

    def _follow(self, change: Change) -> None:
        place, due_at = change.match.place, change.match.clock.due_at
        if due_at is None:
            self._postponed.discard(place.channel_id)
            self._scheduler.cancel(self._timer(place))
        else:
            self._scheduler.set(self._timer(place), due_at)

    def _timer(self, place: Place) -> Timer:
        return Timer(self._kind, place.guild_id, place.channel_id)

    async def _do_what_is_due(self, timer: Timer, reach: Reach) -> None:
        channel_id: int = timer.key
        if (until := self._held_until.get(channel_id, 0)) > self._now():
            self._scheduler.set(timer, until)
            return

        def work(draft: Draft) -> None:
            """This runs under the match's lock, after any click that came first."""
            if reach is Reach.NO_BOT_MEMBER and draft.clock.can_post:
                raise ServerAway  # The bot was removed in mid-game, and may be added again.
            if self._scheduler.is_losing_time(timer.guild_id):
                raise ServerAway  # The loss began while this waited for the lock or the database.
            if self._held_until.pop(channel_id, None):
                time_limits.start_turn_afresh(draft)
            else:
                time_limits.ring(draft)

        try:
            change = await self._games.apply(channel_id, work)
        except (Denied, NewerFormat) as refusal:
            if isinstance(refusal, Denied) and refusal.why is Why.BUSY:
                self._scheduler.retry(timer)
            return
        if channel_id in self._postponed:
            self._postponed.remove(channel_id)
            if not change.visible and time_limits.shows_countdown(change.match):
                self.postponed.tell(change.match)
