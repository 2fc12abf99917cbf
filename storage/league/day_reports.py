"""Reads what a daily race changed in the league.

Nothing that was played on a later day is counted, so a late post says what a punctual one would
have. Whoever has since been erased, banned or cleared is left out.
"""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import codec
from storage.db.database import Database
from storage.league import skill, streaks
from storage.model.calendar import week_of
from storage.model.day_report import DayReport, Feat, Headline
from storage.model.league import Period
from storage.model.race import Race, Runner
from storage.schema import FINISHED, names, races, results, run_points, runs, standings
from storage.servers.servers import banned_on

_WON = (races.c.id == runs.c.race_id) & (races.c.winner == runs.c.number)
_LEADERS = 3
_MILESTONES = (100, 30, 7)
# A personal best takes a member's whole history to find, so only the first finishers are checked.
_CHECKED_FOR_A_BEST = 10


class DayReports:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def of(self, daily: Race, now: float) -> DayReport:
        async with self._database.read() as connection:
            return await _Day(connection, daily, now).report()


class _Day:
    def __init__(self, connection: AsyncConnection, daily: Race, now: float) -> None:
        assert daily.day
        self._connection = connection
        self._race, self._day, self._guild_id = daily, daily.day, daily.place.guild_id
        self._banned = banned_on(self._guild_id, now)

    async def report(self) -> DayReport:
        week = await self._week_until(self._day)
        if not self._race.winner or self._race.voided:
            return DayReport(None, (), week, None)
        query = sa.select(runs.c.user_id, runs.c.play).where(races.c.id == self._race.id, _WON)
        first = (await self._connection.execute(query)).one()
        finishers = await self._finishers()
        best = next((each for each in finishers if each.user_id == first.user_id), Runner())
        headline = (
            await self._streak(finishers)
            or await self._new_leader(week)
            or await self._newcomer(finishers)
            or await self._first_win(best)
            or await self._personal_best(finishers)
        )
        return DayReport(best, codec.decode_play(first.play).turns, week, headline)

    async def _finishers(self) -> dict[Runner, int]:
        """Those who may be named, with their turns, fewest first."""
        query = (
            sa.select(runs.c.user_id, self._name_of(runs.c.user_id), runs.c.turns)
            .where(runs.c.race_id == self._race.id, FINISHED, ~runs.c.cleared)
            .where(runs.c.user_id.is_not(None), runs.c.user_id.not_in(self._banned))
        )
        rows = await self._connection.execute(query.order_by(runs.c.turns, runs.c.number))
        return {Runner(user_id, name): turns for user_id, name, turns in rows}

    async def _week_until(self, day: int) -> list[tuple[Runner, int]]:
        """The top of the week's table at the end of that day, in the leaderboard's order."""
        guild_id, days = self._guild_id, (week_of(self._day), day)
        # Points are indexed by race and results by member, so each is reached that way.
        scheduled = sa.union_all(
            *(
                sa.select(races.c.id).where(races.c.guild_id == guild_id, its_day.between(*days))
                for its_day in races.c["day", "night"]
            )
        )
        players = sa.select(standings.c.user_id).where(standings.c.games > 0)
        players = players.filter_by(guild_id=guild_id, period=Period.WEEK.key(self._day, 0))
        of_games = sa.select(
            *results.c["user_id", "points", "ended_at"],
            sa.cast(results.c.won, sa.Integer).label("won"),
        ).where(
            results.c.user_id.in_(players),
            results.c.guild_id == guild_id,
            results.c.day.between(*days),
        )
        of_runs = sa.select(*run_points.c["user_id", "points", "ended_at"], sa.null())
        of_runs = of_runs.where(run_points.c.race_id.in_(scheduled))
        earned = sa.union_all(of_games, of_runs).subquery().c
        points = sa.func.sum(earned.points)
        win_rate = sa.func.coalesce(sa.func.avg(earned.won), 0)
        reached_at = sa.func.max(earned.ended_at).filter(earned.points > 0)
        rows = await self._connection.execute(
            sa.select(earned.user_id, self._name_of(earned.user_id), points)
            .where(earned.user_id.not_in(self._banned))
            .group_by(earned.user_id)
            .having(points > 0)
            .order_by(points.desc(), win_rate.desc(), reached_at, earned.user_id.desc())
            .limit(_LEADERS)
        )
        return [(Runner(user_id, name), total) for user_id, name, total in rows]

    async def _streak(self, finishers: dict[Runner, int]) -> Headline | None:
        members = {each.user_id: each for each in finishers if each.user_id}
        found = await streaks.reaching(
            self._connection, self._guild_id, list(members), self._day, _MILESTONES
        )
        return Headline(Feat.STREAK, members[found[0]], found[1]) if found else None

    async def _new_leader(self, week: list[tuple[Runner, int]]) -> Headline | None:
        before = await self._week_until(self._day - 1)
        if week and before and week[0][0] != before[0][0]:
            return Headline(Feat.NEW_LEADER, week[0][0])
        return None

    async def _newcomer(self, finishers: dict[Runner, int]) -> Headline | None:
        """On a server's first day everyone is new, which is no news."""
        earlier = (races.c.guild_id == self._guild_id) & (races.c.day < self._day)
        theirs = runs.alias()
        has_run = sa.exists().where(
            theirs.c.user_id == runs.c.user_id, theirs.c.race_id == races.c.id, earlier
        )
        query = sa.select(runs.c.user_id).where(runs.c.race_id == self._race.id, ~has_run)
        query = query.where(sa.exists().where(earlier, races.c.entered > 0))
        new = set(await self._connection.scalars(query))
        return next((Headline(Feat.NEWCOMER, who) for who in finishers if who.user_id in new), None)

    async def _first_win(self, winner: Runner) -> Headline | None:
        """It counts the same races as `/stats` does."""
        if not winner.user_id or not self._race.counted:
            return None
        has_won = sa.exists().where(
            runs.c.user_id == winner.user_id,
            ~runs.c.cleared,
            _WON,
            races.c.guild_id == self._guild_id,
            races.c.ended_at < self._race.ended_at,
            races.c.counted & ~races.c.voided,
        )
        if await self._connection.scalar(sa.select(has_won)):
            return None
        return Headline(Feat.FIRST_WIN, winner)

    async def _personal_best(self, finishers: dict[Runner, int]) -> Headline | None:
        first = list(finishers)[:_CHECKED_FOR_A_BEST]
        turns = {each.user_id: finishers[each] for each in first if each.user_id}
        improved = await skill.who_beat_their_best(self._connection, self._race, turns)
        member = next((each for each in first if each.user_id in improved), None)
        return Headline(Feat.PERSONAL_BEST, member, finishers[member]) if member else None

    def _name_of(self, user_id: sa.ColumnElement[int]) -> sa.ScalarSelect[str]:
        theirs = (names.c.guild_id == self._guild_id) & (names.c.user_id == user_id)
        return sa.select(names.c.name).where(theirs).scalar_subquery()
