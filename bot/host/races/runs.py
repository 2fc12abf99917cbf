"""What a runner does. Each run has a lock of its own, so nobody waits for anybody."""

from dataclasses import replace
from typing import NamedTuple

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.games import review
from bot.host.games.chance import Chance
from bot.host.races.closing_times import LONGEST_OVERTIME
from bot.host.races.races import Races
from bot.host.runtime.bot_time import BotTime
from bot.host.runtime.locked_cache import LockedCache
from bot.host.runtime.scheduler import Scheduler
from bot.host.servers.log_entries import Act, Log
from engine import Game, Roll, Roller
from engine.analysis.best_play import BestPlay
from engine.observers import Observers
from engine.run import RUNNER, first_throws, game_after, play_turn
from storage.errors import Banned, Outdated, RaceFull
from storage.league.run_points import Finish
from storage.model.race import DAILY, Field, Placing, Race, Run, RunState
from storage.races.entries import Entry
from storage.scoring import earns_points, points_for_run, whole_par
from storage.store import Store

MOST_RUNNERS = 1000
LISTED = 10
_CACHED_RUNS = 2 * MOST_RUNNERS


class Progress(NamedTuple):
    """A run as its runner sees it. It has a `placing` and its `points` once it is over. A daily
    also has the `streak` and, until the next daily opens, the time of that by Discord's clock."""

    race: Race
    lobby: Game
    run: Run
    placing: Placing | None = None
    streak: int = 0
    next_opens_at: float | None = None
    points: int = 0


class Runs:
    """`moved` is told of each race whose standings may have changed."""

    def __init__(
        self,
        store: Store,
        races: Races,
        chance: Chance,
        time: BotTime,
        scheduler: Scheduler,
        log: Log,
    ) -> None:
        self.moved = Observers[Race]()
        self._store = store
        self._races = races
        self._chance = chance
        self._time = time
        self._scheduler = scheduler
        self._log = log
        # The key is a race's id and a user's.
        self.cache = LockedCache[tuple[int, int], Run](
            lambda key: store.runs.own(*key),
            lambda run: run.state is RunState.RUNNING,
            _CACHED_RUNS,
        )

    async def play(self, actor: Actor, race_id: int, total: int | None = None) -> Progress:
        """The member's run, begun now if they have none. A throw of that `total` is kept."""
        race = await self._race(actor, race_id)
        if not self._is_open(race):
            self.moved.tell(race)  # Its card may still be offering Play.
        lobby = (await self._races.course(race)).lobby
        async with self.cache.lock(key := (race.id, actor.user_id)):
            run = await self.cache.reload(key)
            if run and actor.name:
                await self._store.standings.rename(actor.guild_id, actor.user_id, actor.name)
            run = run or await self._enter(actor, race, lobby)
        if total in (totals := [sum(faces) for faces in run.throws]):
            return await self.pick(actor, race_id, len(run.turns), totals.index(total))
        return await self._progress(actor, race, lobby, run)

    async def pick(self, actor: Actor, race_id: int, turn: int, keep: int) -> Progress:
        """A pick from an earlier turn, or after the close, changes nothing and shows the run."""
        race = await self._race(actor, race_id)
        course = await self._races.course(race)
        best_play = await self._races.best_play(actor.guild_id, course)
        async with self.cache.lock(key := (race.id, actor.user_id)):
            # Closing a race changes its runs in the database alone.
            run = await (self.cache.load(key) if race.live else self.cache.reload(key))
            if run is None:
                raise Denied(Why.NO_RUN)
            if self._is_open(race) and run.state is RunState.RUNNING and turn == len(run.turns):
                self._require_unpaused(race)
                moved = _after_pick(
                    run, keep, course.lobby, self._roller(race, run.start_id), best_play
                )
                run = await self._save(race, actor.user_id, moved)
        return await self._progress(actor, race, course.lobby, run)

    async def result(self, actor: Actor, race_id: int) -> Progress:
        race = await self._race(actor, race_id)
        run = await self._stored(race, actor.user_id, Why.NO_RUN)
        return await self._progress(actor, race, (await self._races.course(race)).lobby, run)

    async def start_id(self, actor: Actor, race: Race) -> int | None:
        run = await self._store.runs.own(race.id, actor.user_id)
        return run.start_id if run else None

    async def open_races(self, actor: Actor, number: int | None = None) -> list[Race]:
        """The one of that number, or else the daily, this channel's and any that they entered."""
        live = await self._races.live_on(actor.guild_id)
        if number:
            return [race for race in live if race.number == number]
        entered = {race.id for race in await self._store.races.running_in(actor.user_id)}
        return [
            race
            for race in live
            if race.kind is DAILY or race.place.channel_id == actor.channel_id or race.id in entered
        ]

    async def field(self, race: Race, most: int = LISTED) -> Field:
        return await self._store.runs.field(race, most)

    async def spread(self, race: Race) -> dict[int, int]:
        return await self._store.runs.spread(race.id)

    async def unseat(self, actor: Actor, race: Race | None, user_id: int) -> Race:
        actor.require_moderator()
        if not race or not await self._take_out(actor, race, user_id):
            raise Denied(Why.TARGET_NOT_RUNNING)
        return race

    async def take_out_everywhere(self, actor: Actor, user_id: int) -> None:
        """Takes the member out of each of the server's open races."""
        for race in await self._store.races.running_in(user_id):
            if race.place.guild_id == actor.guild_id:
                await self._take_out(actor, race, user_id)

    async def _take_out(self, actor: Actor, race: Race, user_id: int) -> bool:
        entry = self._log.entry(actor, Act.RUNNER_OUT, target=user_id, number=race.number)
        async with self.cache.writing((race.id, user_id)):
            taken = await self._store.runs.take_out(race, user_id, actor.user_id, entry)
            if taken:
                self.moved.tell(race)
        return taken

    async def _enter(self, actor: Actor, race: Race, lobby: Game) -> Run:
        if not self._is_open(race):
            raise Denied(Why.RACE_OVER)
        self._require_unpaused(race)
        if self._races.overtime(race) >= 0:
            raise Denied(Why.ENTRIES_CLOSED)
        assert actor.interaction_id is not None
        throws = first_throws(lobby, self._roller(race, actor.interaction_id))
        run = Run(race_id=race.id, start_id=actor.interaction_id, throws=throws)
        now, date = self._time.now(), self._time.calendar()
        entry = Entry(race, run, actor.user_id, actor.name, now, date, MOST_RUNNERS)
        try:
            run = replace(run, number=await self._store.entries.enter(entry))
        except RaceFull:
            return await self._stored(race, actor.user_id, Why.RACE_FULL)
        except Banned:
            raise Denied(Why.BANNED) from None
        except Outdated:
            return await self._stored(race, actor.user_id, Why.RACE_OVER)
        self.cache.keep((race.id, actor.user_id), run)
        self.moved.tell(race)
        return run

    async def _save(self, race: Race, user_id: int, run: Run) -> Run:
        self.cache.forget((race.id, user_id))
        finish = None
        if run.state is RunState.FINISHED and earns_points(race):
            points = points_for_run(len(run.turns), whole_par(race))
            finish = Finish(race, user_id, points, self._time.calendar())
        try:
            await self._store.runs.save(run, self._time.now(), finish)
        except Outdated:
            return await self._stored(race, user_id, Why.NO_RUN)
        self.cache.keep((race.id, user_id), run)
        self.moved.tell(race)
        return run

    async def _stored(self, race: Race, user_id: int, otherwise: Why) -> Run:
        """The run as the database has it. Raises `Denied` for `otherwise` if there is none."""
        if not (run := await self._store.runs.own(race.id, user_id)):
            raise Denied(otherwise, most=MOST_RUNNERS)
        return run

    async def _progress(self, actor: Actor, race: Race, lobby: Game, run: Run) -> Progress:
        if run.state is RunState.OUT:
            raise Denied(Why.OUT_OF_THE_RACE)
        if run.state is RunState.RUNNING and self._is_open(race):
            return Progress(race, lobby, run)
        # Not the cached copy: an unseating or an entry can unrank a race in the database alone.
        race = await self._store.races.by_id(race.id) or race
        placing = await self._store.runs.placing(race, run)
        points = await self._store.runs.points(race.id, actor.user_id)
        if not race.day:
            return Progress(race, lobby, run, placing, points=points)
        streak = await self._store.standings.daily_streak(actor.guild_id, actor.user_id, race.day)
        day_ends = self._time.deadline(race)
        next_opens_at = day_ends if day_ends > self._time.calendar() else None
        return Progress(race, lobby, run, placing, streak, next_opens_at, points)

    async def _race(self, actor: Actor, race_id: int) -> Race:
        race = await self._races.get(race_id)
        if not race or race.place.guild_id != actor.guild_id:
            raise Denied(Why.RACE_OVER)
        seems_late = race.live and race.kind.has_channel and self._races.overtime(race) >= 0
        if seems_late and self._scheduler.is_losing_time(actor.guild_id):
            raise Denied(Why.BUSY)  # Its deadline is about to move, by the time that was lost.
        return race

    def _roller(self, race: Race, start_id: int) -> Roller:
        return self._chance.roller(race.seed, str(start_id))

    def _is_open(self, race: Race) -> bool:
        """Whether the runs under way may still move. Its timer may be late to close it."""
        return race.live and self._races.overtime(race) < LONGEST_OVERTIME

    def _require_unpaused(self, race: Race) -> None:
        if race.paused_at is not None:
            raise Denied(Why.RACE_PAUSED)


def _after_pick(run: Run, keep: int, lobby: Game, roller: Roller, best_play: BestPlay) -> Run:
    game = game_after(lobby, run.turns, run.throws)
    turn, throws = play_turn(game, keep, roller)
    over = RunState.FINISHED if turn.end == lobby.board.size else RunState.UNFINISHED
    return replace(
        run,
        state=RunState.RUNNING if throws else over,
        turns=(*run.turns, turn),
        throws=throws,
        review=review.with_pick(run.review, game, Roll(RUNNER, keep=keep), best_play, own=True),
    )
