"""Practice: a run that earns nothing and is stored nowhere. Its buttons carry all there is of it.

Its verdicts would help in a race, so a board can be played through only once its race has closed.
A daily's board is the same on every server, so that means in every time zone.
"""

from dataclasses import replace
from random import Random
from typing import NamedTuple

from bot.host.actor import Actor
from bot.host.denial import Denied, Why
from bot.host.games.chance import Chance
from bot.host.games.review import with_pick
from bot.host.races.closing_times import LONGEST_OVERTIME
from bot.host.races.races import Races
from bot.host.races.runs import Runs
from bot.host.runtime.bot_time import BotTime
from bot.host.servers.access import Access
from bot.host.servers.boards import CACHED_DAYS, Boards, fingerprint
from engine import Game, Roll, Roller, Rules
from engine.analysis.best_play import BestPlay
from engine.dice import Throws
from engine.events import Event
from engine.run import RUNNER, first_throws, game_at, move_from, play_turn, race_rules
from storage.model.calendar import Calendar
from storage.model.race import Course, Race
from storage.model.seats import Review

# Every server practises on the same few boards, so each is worked out once, however often members
# ask. A run may go on for as long as its board is cached beside those of the days still open.
DAYS_OFFERED = 14
_DAYS_PLAYABLE = CACHED_DAYS - 4
_LAST_ZONE = "Etc/GMT+12"


class PastDaily(NamedTuple):
    """The fingerprint tells if a later release makes another board for that day."""

    day: int
    fingerprint: str


# Where a board comes from. A number is the id of a race, which has its board stored.
Source = PastDaily | int


class Position(NamedTuple):
    """`review` has the totals of the picks so far. There are no `throws` once it is over."""

    source: Source
    played: int
    square: int
    throws: Throws
    review: Review


class Ground(NamedTuple):
    """A board that is ready for practice. It is `in_play` while anyone may still race on it."""

    lobby: Game
    best_play: BestPlay
    race: Race | None = None
    in_play: bool = False


class Attempt(NamedTuple):
    """Practice as its member sees it.

    After a pick it has the `move`, and the `verdict`, which is a review of that pick alone.
    """

    ground: Ground
    position: Position
    move: tuple[Event, ...] = ()
    verdict: Review | None = None

    @property
    def game(self) -> Game:
        return _game(self.ground, self.position)


class Practice:
    def __init__(
        self,
        races: Races,
        runs: Runs,
        boards: Boards,
        access: Access,
        chance: Chance,
        time: BotTime,
    ) -> None:
        self._races = races
        self._runs = runs
        self._boards = boards
        self._access = access
        self._chance = chance
        self._time = time

    async def on_a_new_board(self, actor: Actor, last_day: int | None = None) -> Attempt:
        """On the board of a recent daily, other than that of `last_day`."""
        await self._access.settings_if_allowed(actor, daily=True)
        days = [day for day in self._closed_days(DAYS_OFFERED) if day != last_day]
        day = Random(self._chance.new_seed()).choice(days)
        board = await self._boards.of_day(actor.guild_id, day)
        return await self._from_the_start(actor, PastDaily(day, fingerprint(board)))

    async def on_the_same_board(self, actor: Actor, source: Source) -> Attempt:
        await self._access.settings_if_allowed(actor, daily=True)
        return await self._from_the_start(actor, source)

    async def try_again(self, actor: Actor, race_id: int, turn: int) -> Attempt:
        """From a turn of the member's own run, with the throws that they had then."""
        await self._access.settings_if_allowed(actor, daily=True)
        progress = await self._runs.result(actor, race_id)
        turns = progress.run.turns
        if not progress.placing or turn > len(turns):  # As after a backup was restored.
            raise Denied(Why.NO_PRACTICE)
        square = turns[turn - 2].end if turn > 1 else 0
        position = Position(race_id, turn - 1, square, turns[turn - 1].throws, Review(stakes=0))
        return Attempt(await self._ground(actor, race_id), position)

    async def pick(self, actor: Actor, position: Position, keep: int) -> Attempt:
        """On a board that is still in play, it ends after this pick, which Review has judged."""
        await self._access.require_not_banned(actor)
        ground = await self._ground(actor, position.source)
        game = _game(ground, position)
        turn, throws = play_turn(game, keep, self._fresh_dice())
        verdict = with_pick(Review(), game, Roll(RUNNER, keep=keep), ground.best_play, own=True)
        after = Position(
            position.source,
            position.played + 1,
            turn.end,
            () if ground.in_play else throws,
            _added(position.review, verdict),
        )
        return Attempt(ground, after, move_from(game, game.throws[keep]), verdict)

    async def _from_the_start(self, actor: Actor, source: Source) -> Attempt:
        ground = await self._ground(actor, source)
        if ground.in_play:
            raise Denied(Why.NO_PRACTICE)
        throws = first_throws(ground.lobby, self._fresh_dice())
        return Attempt(ground, Position(source, 0, 0, throws, Review(stakes=0)))

    async def _ground(self, actor: Actor, source: Source) -> Ground:
        guild_id = actor.guild_id
        if isinstance(source, PastDaily):
            course = await self._daily_course(guild_id, source)
            return Ground(course.lobby, await self._races.best_play(guild_id, course))
        race = await self._races.get(source)
        if not race or race.place.guild_id != guild_id:
            raise Denied(Why.NO_PRACTICE)
        course = await self._races.course(race)
        in_play = race.day >= self._first_open_day() if race.day else race.live
        return Ground(course.lobby, await self._races.best_play(guild_id, course), race, in_play)

    async def _daily_course(self, guild_id: int, daily: PastDaily) -> Course:
        if daily.day not in self._closed_days(_DAYS_PLAYABLE):
            raise Denied(Why.NO_PRACTICE)
        board = await self._boards.of_day(guild_id, daily.day)
        if fingerprint(board) != daily.fingerprint:
            raise Denied(Why.NO_PRACTICE)
        return Course(*await self._boards.set_up(guild_id, board, race_rules(Rules())))

    def _first_open_day(self) -> int:
        """The earliest day whose daily may still be running somewhere, overtime included."""
        return Calendar(_LAST_ZONE).day_at(self._time.calendar() - LONGEST_OVERTIME)

    def _closed_days(self, count: int) -> range:
        first_open = self._first_open_day()
        return range(first_open - count, first_open)

    def _fresh_dice(self) -> Roller:
        return self._chance.roller(self._chance.new_seed(), "")


def _game(ground: Ground, position: Position) -> Game:
    return game_at(ground.lobby, position.played, position.square, position.throws)


def _added(totals: Review, verdict: Review) -> Review:
    return replace(
        totals,
        picks=totals.picks + verdict.picks,
        best_picks=totals.best_picks + verdict.best_picks,
        turns_lost=totals.turns_lost + verdict.turns_lost,
        stakes=(totals.stakes or 0) + (verdict.stakes or 0),
    )
