"""Stored races. Closing one works in SQL alone, so a thousand runs cost the event loop nothing."""

from dataclasses import asdict, replace
from typing import Any

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.rules import MAX_PLAYERS
from storage import codec
from storage.db.database import Database, lock_people, within
from storage.errors import ChannelHeld, HostingTooMany, Outdated, Repeated
from storage.league import run_points
from storage.league.race_results import tally_race
from storage.model.league import Period
from storage.model.log_entry import LogEntry
from storage.model.match import PauseNote, Place
from storage.model.night import Night
from storage.model.owed import Item, Topic
from storage.model.race import Course, Race, Runner, RunState
from storage.model.scope import Scope
from storage.races.nights import take_night
from storage.races.runs import BEST_FIRST
from storage.schema import FINISHED, IN_THE_RACE, games, names, races, runs
from storage.scoring import judge
from storage.servers.opening import hosted, is_held, next_number
from storage.servers.owed import calendar_of, owe, owe_log_entry
from storage.servers.servers import lock_server, require_not_banned

LIVE = races.c.ended_at.is_(None)
NO_PAUSE_NOTE = dict.fromkeys(("paused_by", "paused_by_name", "pause_reason"))

_AS_THEY_ARE = (
    *("id", "number", "board_name", "par", "seed", "closes_at", "day", "final", "holds"),
    *("paused_at", "card_id", "entered", "ended_at", "stopped", "counted", "voided"),
    *("unranked", "too_short", "restored", "night", "title", "starts_at"),
)
_RACES = sa.select(
    *(column for column in races.c if column is not races.c.course), runs.c.user_id, names.c.name
).select_from(
    races.outerjoin(
        runs, (runs.c.race_id == races.c.id) & (runs.c.number == races.c.winner)
    ).outerjoin(names, (names.c.guild_id == races.c.guild_id) & (names.c.user_id == runs.c.user_id))
)


class RaceStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def open(
        self, race: Race, course: Course, now: float, most_hosted: int, night: Night | None = None
    ) -> Race:
        """Returns it with its number. Raises `Outdated` if its channel or its day has a race.

        The race of a `night` opens beside the channel's game, and its final waits for that.
        """
        place, host = race.place, race.host.user_id
        playing = (games.c.channel_id == place.channel_id) & games.c.ended_at.is_(None)
        try:
            async with self._database.write() as connection:
                await lock_people(connection)
                race = replace(race, number=await next_number(connection, place.guild_id))
                if night:
                    race = await take_night(connection, race, night)
                if host:
                    await require_not_banned(connection, place.guild_id, host)
                    if await hosted(connection, place.guild_id, host, race.id) >= most_hosted:
                        raise HostingTooMany
                taken = await is_held(connection, place.channel_id)
                row = {name: getattr(race, name) for name in _AS_THEY_ARE} | asdict(place)
                row |= {
                    "host_id": host,
                    "host_name": race.host.name,
                    "course": codec.encode(course),
                }
                await connection.execute(races.insert(), row | {"saved_at": now})
                if (
                    race.final
                    and not night
                    and (taken or await connection.scalar(sa.select(sa.exists().where(playing))))
                ):
                    raise ChannelHeld
        except IntegrityError:
            raise (Repeated if await self.by_id(race.id) else Outdated)() from None
        return race

    async def by_id(self, race_id: int) -> Race | None:
        return await self._one(races.c.id == race_id)

    async def by_number(self, guild_id: int, number: int) -> Race | None:
        return await self._one(races.c.guild_id == guild_id, races.c.number == number)

    async def of_day(self, guild_id: int, day: int) -> Race | None:
        return await self._one(races.c.guild_id == guild_id, races.c.day == day)

    async def in_channel(self, channel_id: int) -> Race | None:
        return await self._one(races.c.channel_id == channel_id, LIVE, races.c.day.is_(None))

    async def live(self, guild_id: int) -> list[Race]:
        return await self._all(races.c.guild_id == guild_id, LIVE)

    async def running_in(self, user_id: int) -> list[Race]:
        """The live races, on any server, that the user has entered."""
        return await self._all(LIVE, _entered_by(user_id))

    async def finished(
        self, guild_id: int, limit: int, channel: int | None = None, player: int | None = None
    ) -> list[Race]:
        """The newest that somebody entered, on the server or in one channel."""
        where = [races.c.guild_id == guild_id, ~LIVE, races.c.entered > 0]
        where += [] if channel is None else [races.c.channel_id == channel]
        where += [] if player is None else [_entered_by(player)]
        found = await self._all(*where, limit=limit)
        champions = await self.champions([race.id for race in found if race.final])
        return [replace(race, champion=champions.get(race.id)) for race in found]

    async def days_in_a_row(self, guild_id: int, day: int) -> int:
        """On how many days in a row, up to this one, somebody entered the server's daily race."""
        eve = races.alias()
        played_eve = sa.exists().where(
            eve.c.guild_id == guild_id, eve.c.day == races.c.day - 1, eve.c.entered > 0
        )
        first = sa.select(races.c.day).filter_by(guild_id=guild_id)
        first = first.where(races.c.day <= day, races.c.entered > 0, ~played_eve)
        rows = await self._database.rows(first.order_by(races.c.day.desc()).limit(1))
        return next((day - row.day + 1 for row in rows), 0)

    async def champions(self, race_ids: list[int]) -> dict[int, Runner]:
        named = (names.c.guild_id == races.c.guild_id) & (names.c.user_id == runs.c.user_id)
        query = sa.select(runs.c.race_id, runs.c.user_id, names.c.name).select_from(
            runs.join(races, races.c.id == runs.c.race_id).outerjoin(names, named)
        )
        rows = await self._database.rows(query.where(runs.c.race_id.in_(race_ids), runs.c.champion))
        return {race_id: Runner(*runner) for race_id, *runner in rows}

    async def unsettled(
        self, scope: Scope, picked_by: float | None = None
    ) -> list[tuple[Race, float]]:
        """Races that are live or whose final has yet to open, each with the time of its last save
        or pick."""
        picks = runs.alias()
        picked = sa.select(sa.func.max(picks.c.saved_at)).where(picks.c.race_id == races.c.id)
        if picked_by is not None:
            picked = picked.where(picks.c.saved_at <= picked_by)
        query = _RACES.add_columns(picked.scalar_subquery().label("picked_at"))
        rows = await self._database.rows(
            query.where(within(races.c.guild_id, scope), LIVE | races.c.holds)
        )
        return [(_race(row), max(row.saved_at, row.picked_at or 0)) for row in rows]

    async def course(self, race_id: int) -> Course:
        rows = await self._database.rows(sa.select(races.c.course).where(races.c.id == race_id))
        return codec.decode(Course, rows[0].course)

    async def save_clock(
        self, race: Race, now: float, entry: LogEntry | None = None, *, restarted: bool = False
    ) -> bool:
        """Returns False if the race has ended meanwhile.

        If its clock was `restarted`, every run under way counts as having just moved.
        """
        note = race.pause
        row = {"closes_at": race.closes_at, "paused_at": race.paused_at, "saved_at": now}
        said = dict(zip(NO_PAUSE_NOTE, asdict(note).values(), strict=True)) if note else {}
        update = races.update().where(races.c.id == race.id, LIVE)
        async with self._database.write() as connection:
            await lock_people(connection)
            await lock_server(connection, race.place.guild_id)
            saved = (await connection.execute(update.values(row | NO_PAUSE_NOTE | said))).rowcount
            await owe_log_entry(connection, entry if saved else None)
            if restarted:
                await connection.execute(runs.update().where(_running(race)).values(saved_at=now))
        return bool(saved)

    async def last_move(self, race: Race) -> float | None:
        """When any run that is still under way last moved. None if there is no such run."""
        query = sa.select(sa.func.max(runs.c.saved_at).label("at")).where(_running(race))
        at: float | None = (await self._database.rows(query))[0].at
        return at

    async def note_card(self, race: Race) -> None:
        await self._set(race.id, card_id=race.card_id, closes_at=race.closes_at)

    async def release_channel(self, race_id: int) -> None:
        await self._set(race_id, holds=False)

    async def give_up_final(self, race: Race, champion_id: int) -> None:
        """Frees its channel, crowns this finalist, and owes the post that says so."""
        release = races.update().filter_by(id=race.id, holds=True).values(holds=False)
        async with self._database.write() as connection:
            await lock_people(connection)
            await lock_server(connection, race.place.guild_id)
            if (await connection.execute(release)).rowcount:
                theirs = runs.update().filter_by(race_id=race.id, user_id=champion_id)
                await connection.execute(theirs.values(champion=True))
                await owe(connection, Item(race.place.guild_id, Topic.NO_FINAL, race.id), 0)

    async def end(
        self,
        race: Race,
        date: float,
        *,
        stopped: bool = False,
        cut_short_by: int | None = None,
        if_empty: bool = False,
        entry: LogEntry | None = None,
    ) -> bool:
        """If it is `stopped` it has no result. Whoever cut it short loses their points from it.

        Returns False if it had ended already, or had to be empty and is not.
        """
        ending = races.update().where(races.c.id == race.id, LIVE)
        ending = ending.where(races.c.entered == 0) if if_empty else ending
        async with self._database.write() as connection:
            await lock_people(connection)
            season = (await lock_server(connection, race.place.guild_id)).season
            calendar = await calendar_of(connection, race.place.guild_id)
            day = race.scheduled_day or calendar.day_at(date)
            ended = {
                "ended_at": date,
                "result_day": day,
                "stopped": stopped,
                "season": season,
                "final": race.final,
                "holds": False,
            }
            ending = ending.values(ended | NO_PAUSE_NOTE | {"paused_at": None})
            if not (await connection.execute(ending)).rowcount:
                return False
            await owe_log_entry(connection, entry)
            if cut_short_by:
                await _disqualify(connection, race, cut_short_by)
            # A pick still on its way now finds no running run, and changes nothing.
            await connection.execute(
                runs.update().where(_running(race)).values(state=RunState.UNFINISHED)
            )
            marks = runs.update().where(runs.c.race_id == race.id, runs.c.user_id < 0)
            await connection.execute(marks.values(user_id=None))
            taken_out = runs.update().filter_by(race_id=race.id, state=RunState.OUT)
            await connection.execute(taken_out.values(taken_out_by=None))
            if not stopped:
                await _record_result(connection, race, day, season)
        return True

    async def _set(self, race_id: int, **values: object) -> None:
        await self._database.change(races.update().where(races.c.id == race_id).values(values))

    async def _one(self, *where: sa.ColumnElement[bool]) -> Race | None:
        return next(iter(await self._all(*where)), None)

    async def _all(self, *where: sa.ColumnElement[bool], limit: int | None = None) -> list[Race]:
        query = _RACES.where(*where).order_by(races.c.number.desc()).limit(limit)
        return list(map(_race, await self._database.rows(query)))


async def _disqualify(connection: AsyncConnection, race: Race, moderator: int) -> None:
    """If they ran in the race, they lose their points, and it does not count."""
    await run_points.take_back(connection, race, moderator)
    theirs = races.update().where(races.c.id == race.id, _entered_by(moderator), ~races.c.stopped)
    await connection.execute(theirs.values(unranked=True))


def _running(race: Race) -> sa.ColumnElement[bool]:
    return (runs.c.race_id == race.id) & (runs.c.state == RunState.RUNNING)


def _entered_by(user_id: int) -> sa.ColumnElement[bool]:
    theirs = runs.alias()
    return races.c.id.in_(sa.select(theirs.c.race_id).where(theirs.c.user_id == user_id))


def _race(row: Any) -> Race:
    return Race(
        **{name: getattr(row, name) for name in _AS_THEY_ARE},
        place=Place(row.guild_id, row.channel_id, row.parent_id, row.private),
        host=Runner(row.host_id, row.host_name),
        pause=row.paused_by and PauseNote(row.paused_by, row.paused_by_name, row.pause_reason),
        winner=None if row.winner is None else Runner(row.user_id, row.name),
    )


async def _record_result(connection: AsyncConnection, race: Race, day: int, season: int) -> None:
    here, guild_id = runs.c.race_id == race.id, race.place.guild_id
    if not await connection.scalar(sa.select(sa.exists().where(here, IN_THE_RACE))):
        if race.awaits_card:
            await owe(connection, Item(guild_id, Topic.NO_NIGHT, race.id), 0)
        return
    finishers = sa.select(runs.c.number).where(here, FINISHED).order_by(*BEST_FIRST)
    first = tuple(await connection.scalars(finishers.limit(MAX_PLAYERS)))
    unranked = await connection.scalar(sa.select(races.c.unranked).filter_by(id=race.id))
    winner, counted, finalists, champion = judge(replace(race, unranked=bool(unranked)), first)
    holds = bool(finalists) and champion is None
    await connection.execute(
        races.update().filter_by(id=race.id).values(winner=winner, counted=counted, holds=holds)
    )
    if finalists:
        theirs = runs.update().where(here, runs.c.number.in_(finalists))
        await connection.execute(theirs.values(finalist=True))
    if champion:
        await connection.execute(
            runs.update().where(here).filter_by(number=champion).values(champion=True)
        )
    if counted and winner:
        await tally_race(connection, race, winner, Period.keys(day, season), 1)
    await owe(connection, Item(guild_id, race.kind.result, race.id), 0)
