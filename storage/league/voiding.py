"""Takes one game or race out of the records, as if it had never been played."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from functools import cache, reduce
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import schema, scoring
from storage.db.database import Database, lock_people
from storage.league import points, run_points, streaks
from storage.league.race_results import tally_race
from storage.league.results import add_counts, crown, standing_row
from storage.model.calendar import week_of
from storage.model.league import RACES, Period, Result, Standing
from storage.model.log_entry import LogEntry
from storage.model.match import Match
from storage.model.race import Race
from storage.schema import games, races, results, seats, standings
from storage.servers.owed import owe_log_entry
from storage.servers.servers import lock_server


class Voiding:
    """Each method returns False if it had been voided already."""

    def __init__(self, database: Database) -> None:
        self._database = database

    async def game(self, match: Match, entry: LogEntry | None = None) -> bool:
        guild_id, its = match.place.guild_id, results.c.game_id == match.id
        async with self._database.write() as connection:
            if not await _mark(connection, games, guild_id, match.id):
                return False
            await owe_log_entry(connection, entry)
            rows = (await connection.execute(results.select().where(its))).all()
            scored = [Result(row.user_id, row.won) for row in rows]
            # Skip members who have been erased or reset since: their counts no longer include this
            # game.
            kept = sa.select(seats.c.user_id).filter_by(game_id=match.id, cleared=False)
            users = {*await connection.scalars(kept)}
            users &= {row.user_id for row in rows} if match.counted else users
            await add_counts(connection, match, scored, users, -1)
            await crown(connection, match, False)
            await connection.execute(results.delete().where(its))
            for row in rows:
                if row.won:
                    week = week_of(row.day)
                    await points.take_back(connection, guild_id, match.id, week, row.user_id)
                await _add_up_again(connection, guild_id, row)
        return True

    async def race(self, race: Race, entry: LogEntry | None = None) -> bool:
        guild_id = race.place.guild_id
        async with self._database.write() as connection:
            if not await _mark(connection, races, guild_id, race.id):
                return False
            await owe_log_entry(connection, entry)
            await run_points.take_back(connection, race)
            if race.day:
                await streaks.excuse(connection, guild_id, race.day)
            query = sa.select(*races.c["winner", "result_day", "season"]).filter_by(id=race.id)
            winner, day, season = (await connection.execute(query)).one()
            if race.counted:
                periods = Period.keys(day, season)
                await tally_race(connection, race, winner, periods, -1)
                empty = standings.delete().filter_by(guild_id=guild_id, wins=0, games=0)
                await connection.execute(
                    empty.where(standings.c.period.in_([RACES + each for each in periods]))
                )
        return True


async def _mark(connection: AsyncConnection, table: sa.Table, guild_id: int, its_id: int) -> bool:
    await lock_people(connection)
    await lock_server(connection, guild_id)
    marking = table.update().filter_by(id=its_id, voided=False).values(voided=True)
    return bool((await connection.execute(marking)).rowcount)


async def _add_up_again(connection: AsyncConnection, guild_id: int, voided: Any) -> None:
    """Rebuild a member's standings from their remaining results, and the points of their runs.

    A streak or a fastest win cannot be undone by subtracting.
    """
    theirs = {"guild_id": guild_id, "user_id": voided.user_id}
    query = sa.select(*results.c["day", "season", "user_id", "won", "turns", "points", "ended_at"])
    query = query.filter_by(**theirs).order_by(results.c.ended_at, results.c.game_id)
    played = (await connection.execute(query)).all()
    ran = (await connection.execute(schema.run_points.select().filter_by(**theirs))).all()
    totals = await asyncio.to_thread(_totals, played, ran)
    periods = standings.c.period.in_({*totals, *Period.keys(voided.day, voided.season)})
    await connection.execute(standings.delete().filter_by(**theirs).where(periods))
    if rows := [standing_row(guild_id, *each) for each in totals.items()]:
        await connection.execute(standings.insert(), rows)


def _totals(played: Sequence[Any], ran: Sequence[Any]) -> dict[str, Standing]:
    in_period = defaultdict[str, list[Result]](list)
    periods = cache(Period.keys)
    for day, season, *rest in played:
        result = Result(*rest)
        for period in periods(day, season):
            in_period[period].append(result)
    # Periods often hold the same results, such as all time and a first season.
    total = cache(lambda some: reduce(scoring.add, some, Standing(some[0].user_id)))
    totals = {period: total(tuple(some)) for period, some in in_period.items()}
    for run in ran:
        for period in periods(run.day, run.season):
            before = totals.get(period, Standing(run.user_id))
            totals[period] = before.with_points(run.points, run.ended_at)
    return totals
