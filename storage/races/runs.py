"""Stored runs, and their ranking.

A pick is saved only if the run is still at the turn it was made in.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import codec, schema
from storage.db.batches import Batches
from storage.db.database import Database, lock_people
from storage.errors import Outdated
from storage.league import run_points, streaks
from storage.league.run_points import Finish
from storage.model.log_entry import LogEntry
from storage.model.owed import Contents, Topic
from storage.model.race import DAILY, Field, Placing, Race, Run, Runner, RunState
from storage.schema import IN_THE_RACE, names, races, runs
from storage.servers.owed import owe_log_entry, owe_next
from storage.servers.servers import lock_server

# Finishers are all on the last square, so sorting by square first puts them ahead of the rest.
BEST_FIRST = (runs.c.square.desc(), runs.c.turns, runs.c.turns_lost, runs.c.saved_at, runs.c.number)

_SAVE = runs.update().where(
    runs.c.race_id == sa.bindparam("race"),
    runs.c.number == sa.bindparam("run"),
    runs.c.turns == sa.bindparam("was"),
    runs.c.state == RunState.RUNNING.value,
)
_OWN = runs.select().where(
    runs.c.race_id == sa.bindparam("race"),
    runs.c.user_id.in_([sa.bindparam("user"), sa.bindparam("mark")]),
)
_TAKEN_OUT_BY = sa.select(runs.c.taken_out_by).where(
    runs.c.race_id == sa.bindparam("race"), runs.c.taken_out_by.is_not(None)
)
_IN_THIS_RACE = (runs.c.race_id == sa.bindparam("race")) & IN_THE_RACE
_PLACES = (
    sa.select(
        sa.func.row_number().over(order_by=BEST_FIRST).label("place"),
        sa.func.count().over().label("runs"),
        *runs.c["number", "user_id", "state", "square", "turns", "turns_lost"],
    )
    .where(_IN_THIS_RACE)
    .subquery()
)
_PLACINGS = sa.select(_PLACES, names.c.name).outerjoin(
    names, (names.c.guild_id == sa.bindparam("guild")) & (names.c.user_id == _PLACES.c.user_id)
)
_LEADERS = _PLACINGS.where(_PLACES.c.place <= sa.bindparam("most")).order_by(_PLACES.c.place)
_PLACING = _PLACINGS.where(_PLACES.c.number == sa.bindparam("run"))
_COUNTS = sa.select(runs.c.state, sa.func.count()).where(_IN_THIS_RACE).group_by(runs.c.state)
_SPREAD = (
    sa.select(runs.c.square, sa.func.count())
    .where(_IN_THIS_RACE, runs.c.state == RunState.RUNNING.value)
    .group_by(runs.c.square)
)


class _Pick(NamedTuple):
    row: dict[str, Any]
    finish: Finish | None


class RunStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._batches = Batches(self._write, clashes=(Outdated,))

    async def save(self, run: Run, now: float, finish: Finish | None = None) -> None:
        """The points of a `finish` are saved in the same transaction."""
        row = {
            "race": run.race_id,
            "run": run.number,
            "was": len(run.turns) - 1,
            **run_row(run, now),
        }
        pick = _Pick(row, finish)
        # PostgreSQL runs several transactions at once, so only SQLite gains from a batch.
        await (self._batches.submit(pick) if self._database.address.path else self._write([pick]))

    async def own(self, race_id: int, user_id: int) -> Run | None:
        mark = erased_mark(race_id, user_id)
        rows = await self._database.rows(_OWN, race=race_id, user=user_id, mark=mark)
        return _run(rows[0]) if rows else None

    async def points(self, race_id: int, user_id: int) -> int:
        """What the member's run earned, unless that has been taken back."""
        query = sa.select(schema.run_points.c.points).filter_by(race_id=race_id, user_id=user_id)
        return sum(row.points for row in await self._database.rows(query))

    async def field(self, race: Race, most: int) -> Field:
        which = {"race": race.id, "guild": race.place.guild_id}
        leaders = await self._database.rows(_LEADERS, most=most, **which)
        counts = dict(tuple(row) for row in await self._database.rows(_COUNTS, race=race.id))
        running, finished = (counts.get(each, 0) for each in (RunState.RUNNING, RunState.FINISHED))
        return Field(tuple(map(_placing, leaders)), sum(counts.values()), running, finished)

    async def spread(self, race_id: int) -> dict[int, int]:
        """How many runs under way are on each square."""
        return dict(tuple(row) for row in await self._database.rows(_SPREAD, race=race_id))

    async def placing(self, race: Race, run: Run) -> Placing | None:
        which = {"race": race.id, "guild": race.place.guild_id, "run": run.number}
        return next(map(_placing, await self._database.rows(_PLACING, **which)), None)

    async def plays(self, race_id: int, most: int | None = None) -> list[tuple[int, bytes]]:
        """Start ids and turns, best first. Still encoded, as a crowd's are work for a worker."""
        query = sa.select(runs.c.start_id, runs.c.play).where(_IN_THIS_RACE)
        rows = await self._database.rows(query.order_by(*BEST_FIRST).limit(most), race=race_id)
        return [(row.start_id, row.play) for row in rows]

    async def take_out(
        self, race: Race, user_id: int, moderator: int, entry: LogEntry | None
    ) -> bool:
        """Returns False if they have no run in it, or it has closed."""
        live = sa.exists().where(races.c.id == race.id, races.c.ended_at.is_(None))
        theirs = runs.update().where(runs.c.race_id == race.id, runs.c.user_id == user_id)
        by = None if moderator == user_id else erased_mark(race.id, moderator)
        async with self._database.write() as connection:
            await lock_people(connection)
            await lock_server(connection, race.place.guild_id)
            out = theirs.where(IN_THE_RACE, live).values(state=RunState.OUT, taken_out_by=by)
            taken = bool((await connection.execute(out)).rowcount)
            await owe_log_entry(connection, entry if taken else None)
            if taken:
                await run_points.take_back(connection, race, user_id)
            if taken and race.kind is DAILY:
                await streaks.count_again(connection, race.place.guild_id, [user_id])
            own = {"race": race.id, "user": moderator, "mark": by}
            if taken and by and (await connection.execute(_OWN, own)).first():
                await connection.execute(races.update().filter_by(id=race.id), {"unranked": True})
                await run_points.take_back(connection, race, moderator)
        return taken

    async def share(self, guild_id: int, run: Run, post: Contents) -> bool:
        """Marks the run, and owes its post. Returns False if the run was shared already, or its
        runner has just been erased."""
        marking = _row_of(run).filter_by(shared=False, user_id=post.user_id).values(shared=True)
        async with self._database.write() as connection:
            await lock_people(connection)
            await lock_server(connection, guild_id)
            if not (await connection.execute(marking)).rowcount:
                return False
            post = replace(post, details=codec.encode(run.race_id))
            await owe_next(connection, guild_id, Topic.SHARE, post)
        return True

    async def unshare(self, run: Run) -> None:
        await self._database.change(_row_of(run).values(shared=False))

    async def _write(self, picks: Sequence[_Pick]) -> None:
        rows, finishes = [pick.row for pick in picks], [p.finish for p in picks if p.finish]
        async with self._database.write() as connection:
            if finishes:
                await lock_people(connection)
            # Servers are locked before runs, as closing a race does, so that the two cannot
            # deadlock.
            seasons = {
                race_id: (await lock_server(connection, guild_id)).season
                for guild_id, race_id in sorted(
                    {(f.race.place.guild_id, f.race.id) for f in finishes}
                )
            }
            if (await connection.execute(_SAVE, rows)).rowcount != len(rows):
                raise Outdated
            for race_id, season in seasons.items():
                await _score(connection, season, [f for f in finishes if f.race.id == race_id])


async def _score(connection: AsyncConnection, season: int, finishes: Sequence[Finish]) -> None:
    """The finishes are all of one race. A moderator who took someone out of it earns nothing."""
    race = finishes[0].race
    marks = set(await connection.scalars(_TAKEN_OUT_BY, {"race": race.id}))
    if earning := [each for each in finishes if erased_mark(race.id, each.user_id) not in marks]:
        await run_points.earn(connection, season, earning)
    if race.day:
        runners = [each.user_id for each in finishes]
        await streaks.extend(connection, race.place.guild_id, runners, race.day)


def shared_race(post: Contents) -> int:
    """The id of the race whose run is to be posted."""
    return codec.decode(int, post.details or b"")


def _row_of(run: Run) -> sa.Update:
    return runs.update().filter_by(race_id=run.race_id, number=run.number)


def erased_mark(race_id: int, user_id: int) -> int:
    """A negative number that replaces an erased runner's id until the race closes, so that they
    cannot enter it again."""
    return -int.from_bytes(hashlib.sha256(f"{race_id}:{user_id}".encode()).digest()[:7])


def run_row(run: Run, now: float) -> dict[str, Any]:
    return {
        "state": run.state.value,
        "square": run.turns[-1].end if run.turns else 0,
        "turns": len(run.turns),
        # Rounded, because adding the same floats in another order can change the last digits, and
        # such runs must tie.
        "turns_lost": round(run.review.turns_lost, 6),
        "picks": run.review.picks,
        "best_picks": run.review.best_picks,
        "stakes": run.review.stakes,
        "saved_at": now,
        "play": codec.encode(codec.Play(run.turns, run.throws, run.review)),
    }


def _run(row: Any) -> Run:
    play = codec.decode_play(row.play)
    return Run(
        race_id=row.race_id,
        number=row.number,
        start_id=row.start_id,
        state=RunState(row.state),
        turns=play.turns,
        throws=play.throws,
        review=play.review,
        shared=row.shared,
    )


def _placing(row: Any) -> Placing:
    runner, finished = Runner(row.user_id, row.name), row.state == RunState.FINISHED
    return Placing(row.place, row.runs, runner, finished, row.square, row.turns, row.turns_lost)
