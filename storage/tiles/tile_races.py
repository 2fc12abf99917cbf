"""Stored tile races. Each change reads the race and saves it under its server's lock, in one
transaction. So two members who act at once act one after the other."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import replace
from typing import Any

import sqlalchemy as sa
from cachetools import LRUCache
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.tiles import Gate, Step, Track
from storage import codec
from storage.db.database import Database, lock_people, within
from storage.errors import ChannelHeld, HostingTooMany, Repeated, TileRaceHere
from storage.model.calendar import DAY
from storage.model.log_entry import LogEntry
from storage.model.owed import Contents, Topic
from storage.model.scope import Scope
from storage.model.tiles import NO_TEAM, Entry, Member, News, Notice, Team, TileRace, TileState
from storage.races.runs import erased_mark
from storage.schema import bans, games, names, tile_entries, tile_members, tile_races, tile_teams
from storage.servers.names import save_names
from storage.servers.opening import is_held, next_number
from storage.servers.owed import owe_log_entry, owe_next
from storage.servers.servers import banned_on, lock_server

_CACHED_TRACKS = 64
_MOST_LOST = 1_000_000
_NOTICE_LIFE = 7 * DAY
_LIVE = tile_races.c.ended_at.is_(None)
_NUMBER = tile_entries.c.number
_RACE = sa.bindparam("race", type_=sa.BigInteger)
_GUILD = sa.bindparam("guild", type_=sa.BigInteger)


def _with_name(table: sa.Table, user: sa.ColumnElement[int], *columns: Any) -> sa.Select[Any]:
    named = (names.c.guild_id == _GUILD) & (names.c.user_id == user)
    query = sa.select(*columns, names.c.name.label("user_name"))
    return query.outerjoin_from(table, names, named).where(table.c.race_id == _RACE)


_RACES = sa.select(tile_races.c.state, tile_races.c.organiser)
_BY_ID = _RACES.where(tile_races.c.id == _RACE, tile_races.c.guild_id == _GUILD)
_IN_CHANNEL = _RACES.where(tile_races.c.channel_id == sa.bindparam("channel"), _LIVE)
_SAVE_RACE = tile_races.update().where(tile_races.c.id == _RACE)
_TEAMS = _with_name(tile_teams, tile_teams.c.player, *tile_teams.c[*Team._fields[:-1]])
_ENTRIES = _with_name(tile_entries, tile_entries.c.user_id, *tile_entries.c[*Entry._fields[:-1]])
_MEMBERS = _with_name(
    tile_members, tile_members.c.user_id, *tile_members.c["user_id", "team", "has_left"]
)
_SOME_MEMBERS = _MEMBERS.where(tile_members.c.user_id.in_(sa.bindparam("users", expanding=True)))
_SAVE_TEAM = tile_teams.update().where(
    tile_teams.c.race_id == _RACE, tile_teams.c.number == sa.bindparam("team")
)


class TileStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._tracks = LRUCache[tuple[int, int], Track](_CACHED_TRACKS)

    async def open(self, race: TileRace, track: Track, most: int, entry: LogEntry) -> TileRace:
        """Returns it with its number. A server may have `most` that are live."""
        place = race.place
        playing = sa.exists().where(
            games.c.channel_id == place.channel_id, games.c.ended_at.is_(None)
        )
        live = sa.select(sa.func.count()).where(tile_races.c.guild_id == place.guild_id, _LIVE)
        try:
            async with self._database.write() as connection:
                await lock_people(connection)
                race = replace(race, number=await next_number(connection, place.guild_id))
                is_playing = await connection.scalar(sa.select(playing))
                if is_playing or await is_held(connection, place.channel_id):
                    raise ChannelHeld
                if (await connection.execute(live)).scalar_one() >= most:
                    raise HostingTooMany
                fixed = {"id": race.id, "guild_id": place.guild_id, "channel_id": place.channel_id}
                fixed |= {"number": race.number}
                row = {**fixed, **_race_row(race), "track": codec.encode(track)}
                await connection.execute(tile_races.insert(), row)
                await _owe(connection, race, Notice(race.id, News.PANEL), race.opened_at)
                deed = replace(entry.deed, number=race.number)
                await owe_log_entry(connection, entry._replace(deed=deed))
        except IntegrityError:
            is_repeat = await self._races(tile_races.c.id == race.id)
            raise (Repeated if is_repeat else TileRaceHere)() from None
        return race

    async def read(self, guild_id: int, race_id: int, users: Collection[int]) -> TileState | None:
        async with self._database.read() as connection:
            return await self._read(connection, guild_id, race_id, users)

    async def change(
        self,
        guild_id: int,
        race_id: int,
        users: Mapping[int, str | None],
        now: float,
        work: Callable[[TileState], None],
    ) -> TileState | None:
        """Saves what `work` does to the state. `users` are those whom it concerns, with names."""
        try:
            async with self._database.write() as connection:
                await lock_people(connection)
                await lock_server(connection, guild_id)
                if not (state := await self._read(connection, guild_id, race_id, users)):
                    return None
                banned = banned_on(guild_id, now).where(bans.c.user_id.in_(users))
                state.banned = frozenset(await connection.scalars(banned))
                before = replace(state, teams={**state.teams}, members={**state.members})
                work(state)
                await _save(connection, before, state, now)
                known = {each.user_id for each in state.new_entries} | state.members.keys()
                if named := {user: name for user, name in users.items() if name and user in known}:
                    await save_names(connection, guild_id, named)
        except IntegrityError:
            raise Repeated from None
        return state

    async def in_channel(self, channel_id: int) -> TileRace | None:
        return next(map(_race, await self._database.rows(_IN_CHANNEL, channel=channel_id)), None)

    async def live(self, scope: Scope) -> list[TileRace]:
        return await self._races(within(tile_races.c.guild_id, scope), _LIVE)

    async def playing_in(self, user_id: int) -> list[TileRace]:
        """The live races, on any server, in which the user has a team."""
        theirs = sa.select(tile_members.c.race_id).filter_by(user_id=user_id, has_left=False)
        return await self._races(_LIVE, tile_races.c.id.in_(theirs))

    async def latest(self, guild_id: int, channel_id: int) -> TileRace | None:
        here = (tile_races.c.guild_id == guild_id) & (tile_races.c.channel_id == channel_id)
        return next(iter(await self._races(here, limit=1)), None)

    async def by_number(self, guild_id: int, number: int) -> TileRace | None:
        found = await self._races(tile_races.c.guild_id == guild_id, tile_races.c.number == number)
        return next(iter(found), None)

    async def finished(
        self, guild_id: int, channel: int | None = None, player: int | None = None
    ) -> list[TileRace]:
        """Those that started and are over, on the server or in one channel."""
        theirs = sa.select(tile_members.c.race_id).filter_by(user_id=player)
        theirs = theirs.where(tile_members.c.team != NO_TEAM)
        where = [tile_races.c.guild_id == guild_id, ~_LIVE]
        where += [] if channel is None else [tile_races.c.channel_id == channel]
        where += [] if player is None else [tile_races.c.id.in_(theirs)]
        return [race for race in await self._races(*where) if race.start_id]

    async def roster(self, race: TileRace, team: int | None = None) -> dict[int, Member]:
        """Those who are still in one team, or in any."""
        query = _MEMBERS.where(~tile_members.c.has_left).order_by(tile_members.c.user_id)
        query = query if team is None else query.where(tile_members.c.team == team)
        rows = await self._database.rows(query, race=race.id, guild=race.place.guild_id)
        return {user_id: Member(*rest) for user_id, *rest in rows}

    async def entries(self, race: TileRace, numbers: Collection[int] | None = None) -> list[Entry]:
        return await self._entries(race, sa.true() if numbers is None else _NUMBER.in_(numbers))

    async def moves(self, race: TileRace, teams: Collection[int]) -> list[Entry]:
        is_a_move = tile_entries.c.step.in_([Step.ROLL, Step.REROLL, Step.MOVE])
        return await self._entries(race, is_a_move & tile_entries.c.team.in_(teams))

    async def proof_and_verdict(self, race: TileRace, proof: int) -> list[Entry]:
        is_either = _NUMBER.in_([proof]) | (tile_entries.c.proof == proof)
        return await self._entries(race, (proof <= _NUMBER) & is_either)

    async def _entries(self, race: TileRace, which: sa.ColumnElement[bool]) -> list[Entry]:
        query = _ENTRIES.where(which).order_by(_NUMBER)
        rows = await self._database.rows(query, race=race.id, guild=race.place.guild_id)
        return [Entry(*row)._replace(step=Step(row.step)) for row in rows]

    async def note_message(self, race: TileRace, proof: int, message_id: int) -> None:
        update = tile_entries.update().filter_by(race_id=race.id, number=proof)
        await self._database.change(update.values(message_id=message_id))

    async def _races(
        self, *where: sa.ColumnElement[bool], limit: int | None = None
    ) -> list[TileRace]:
        query = _RACES.where(*where).order_by(tile_races.c.number.desc()).limit(limit)
        return list(map(_race, await self._database.rows(query)))

    async def _read(
        self, connection: AsyncConnection, guild_id: int, race_id: int, users: Collection[int]
    ) -> TileState | None:
        which = {"race": race_id, "guild": guild_id}
        if not (row := (await connection.execute(_BY_ID, which)).first()):
            return None
        race = _race(row)
        if not (track := self._tracks.get((race.id, race.edition))):
            stored = await connection.execute(sa.select(tile_races.c.track).filter_by(id=race.id))
            track = self._tracks[race.id, race.edition] = codec.decode(Track, stored.scalar_one())
        rows = await connection.execute(_TEAMS, which)
        teams = {row.number: Team(*row)._replace(gate=Gate(row.gate)) for row in rows}
        # Someone who has been erased is still known, by their mark, to have left.
        ids = {known_as: user for user in users for known_as in (user, erased_mark(race_id, user))}
        rows = await connection.execute(_SOME_MEMBERS, which | {"users": list(ids)})
        members = {ids[row.user_id]: Member(row.team, row.has_left, row.user_name) for row in rows}
        return TileState(race, track, teams, members)


async def _save(
    connection: AsyncConnection, before: TileState, state: TileState, now: float
) -> None:
    race = state.race
    if race != before.race:
        track = {} if state.track is before.track else {"track": codec.encode(state.track)}
        await connection.execute(_SAVE_RACE, {"race": race.id, **_race_row(race), **track})
    for number in before.teams.keys() - state.teams.keys():
        await connection.execute(tile_teams.delete().filter_by(race_id=race.id, number=number))
    for number, team in state.teams.items():
        if number not in before.teams:
            await connection.execute(tile_teams.insert(), _row(race, team))
        elif team is not before.teams[number]:
            await connection.execute(
                _SAVE_TEAM, _row(race, team) | {"race": race.id, "team": number}
            )
    for user_id in {*before.members, *state.members}:
        if (member := state.members.get(user_id)) != before.members.get(user_id):
            await _save_member(connection, race, user_id, member)
    if state.new_entries:
        await connection.execute(tile_entries.insert(), [_row(race, e) for e in state.new_entries])
    if not race.live:
        marks = tile_members.delete().filter_by(race_id=race.id)
        await connection.execute(marks.where(tile_members.c.user_id < 0))
    for notice in state.notices:
        await _owe(connection, race, notice, now)
    await owe_log_entry(connection, state.log_entry)


async def _save_member(
    connection: AsyncConnection, race: TileRace, user_id: int, member: Member | None
) -> None:
    theirs = tile_members.c.user_id.in_([user_id, erased_mark(race.id, user_id)])
    await connection.execute(tile_members.delete().filter_by(race_id=race.id).where(theirs))
    if member:
        row = {"race_id": race.id, "user_id": user_id, "team": member.team, "has_left": member.left}
        await connection.execute(tile_members.insert(), row)


async def erase_from_tiles(connection: AsyncConnection, user_id: int) -> None:
    """Their teams and the record stay, without their id, their name or what they wrote."""
    theirs = tile_members.c.user_id == user_id
    live = sa.select(tile_races.c.id).where(
        _LIVE, tile_races.c.id == tile_members.c.race_id, theirs
    )
    for race_id in (await connection.scalars(live)).all():
        marking = tile_members.update().where(theirs).filter_by(race_id=race_id)
        await connection.execute(
            marking.values(user_id=erased_mark(race_id, user_id), has_left=True)
        )
    for statement in (
        tile_members.delete().where(theirs),
        tile_teams.update().filter_by(player=user_id).values(player=None),
        tile_entries.update().filter_by(user_id=user_id).values(user_id=None, text=None),
        tile_races.update().filter_by(organiser=user_id).values(organiser=None),
    ):
        await connection.execute(statement)


async def note_restored(connection: AsyncConnection, now: float) -> None:
    """Each live race goes on from the backup, and says so."""
    for row in (await connection.execute(_RACES.where(_LIVE))).all():
        # Buttons may name entries that the backup lacks, so those numbers are not used again.
        race = replace(_race(row), restored=True, entries=_race(row).entries + _MOST_LOST)
        await connection.execute(_SAVE_RACE, {"race": race.id, **_race_row(race)})
        await _owe(connection, race, Notice(race.id, News.RESTORED), now)


def notice_in(contents: Contents) -> Notice:
    return codec.decode(Notice, contents.details or b"")


async def _owe(connection: AsyncConnection, race: TileRace, notice: Notice, now: float) -> None:
    contents = Contents(details=codec.encode(notice), expires_at=now + _NOTICE_LIFE)
    await owe_next(connection, race.place.guild_id, Topic.TILES, contents)


def _race(row: Any) -> TileRace:
    return replace(codec.decode(TileRace, row.state), organiser=row.organiser)


def _race_row(race: TileRace) -> dict[str, object]:
    state = codec.encode(replace(race, organiser=None))
    return {"organiser": race.organiser, "ended_at": race.ended_at, "state": state}


def _row(race: TileRace, value: Team | Entry) -> dict[str, object]:
    """Its last field is a member's name, which has a table of its own."""
    return {"race_id": race.id, **dict(zip(value._fields[:-1], value, strict=False))}
