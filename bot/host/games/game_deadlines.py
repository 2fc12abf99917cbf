"""Wakes each match at its stored deadline, and gives it back the time that the bot was away."""

from bot.host.denial import Denied, Why
from bot.host.games import time_limits
from bot.host.games.change import Change
from bot.host.games.draft import Draft
from bot.host.games.live_games import Games
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.scheduler import Kind, Priority, Reach, Scheduler, ServerAway, Timer
from storage.errors import NewerFormat
from storage.games.deadlines import DeadlineStore
from storage.model.match import Place
from storage.model.scope import Scope


class GameDeadlines:
    """A timer's key is its channel."""

    def __init__(
        self, games: Games, stored: DeadlineStore, scheduler: Scheduler, time: BotTime
    ) -> None:
        self._games = games
        self._stored = stored
        self._scheduler = scheduler
        self._now = time.now
        self._kind = Kind("channel", Priority.PEOPLE_WAIT, self._do_what_is_due)
        # Channels where the database failed or was slow. Nobody could roll there, so the turn
        # starts afresh at the next timer.
        self._stalled: set[int] = set()
        scheduler.fill_from(self._take_up)
        games.changes.subscribe(self._follow)
        games.stalls.subscribe(self._note_stall)

    @property
    def count(self) -> int:
        return self._scheduler.count(self._kind)

    async def _take_up(self, scope: Scope, heard_at: float) -> None:
        stored, now = await self._stored.running(scope), self._now()
        # A crash notes no time of stopping. The last save before it is then the best guess.
        saves = (each.saved_at for each in stored if each.saved_at <= self._scheduler.started_at)
        deadlines = time_limits.give_time_back(stored, now - max([heard_at, *saves]), now)
        moved = [new for old, new in zip(stored, deadlines, strict=True) if new is not old]
        await self._stored.move(moved)
        for each in moved:
            self._games.cache.forget(each.channel_id)
        for each in deadlines:
            timer = Timer(self._kind, each.guild_id, each.channel_id)
            self._scheduler.set_no_later(timer, each.due_at)

    def _follow(self, change: Change) -> None:
        place, due_at = change.match.place, change.match.clock.due_at
        self._stalled.discard(place.channel_id)
        if due_at is None:
            self._scheduler.cancel(self._timer(place))
        else:
            self._scheduler.set(self._timer(place), due_at)

    def _note_stall(self, place: Place) -> None:
        self._stalled.add(place.channel_id)
        self._scheduler.retry(self._timer(place))

    def _timer(self, place: Place) -> Timer:
        return Timer(self._kind, place.guild_id, place.channel_id)

    async def _do_what_is_due(self, timer: Timer, reach: Reach) -> None:
        channel_id: int = timer.key

        def work(draft: Draft) -> None:
            """This runs under the match's lock, after any click that came first."""
            if reach is Reach.NO_BOT_MEMBER and draft.clock.can_post:
                raise ServerAway  # The bot was removed in mid-game, and may be added again.
            if channel_id in self._stalled:
                time_limits.start_turn_afresh(draft)
            else:
                time_limits.ring(draft)

        try:
            await self._games.apply(channel_id, work)
        except (Denied, NewerFormat) as refusal:
            if isinstance(refusal, Denied) and refusal.why is Why.BUSY:
                self._note_stall(Place(timer.guild_id, channel_id))
            else:
                self._stalled.discard(channel_id)  # The game is gone.
        except ServerAway:
            raise
        except Exception:
            self._stalled.add(channel_id)
            raise
