"""Stored matches. A snapshot, its events and any result are written together or not at all."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from itertools import groupby
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.events import Event
from storage import codec
from storage.db.batches import Batches
from storage.db.database import Database, lock_people, upsert
from storage.errors import Banned, ChannelHeld, HostingTooMany, Outdated, Repeated, TileRaceHere
from storage.league.results import record_result
from storage.model.log_entry import LogEntry
from storage.model.match import FINAL, Match, Messages
from storage.model.summary import Summary
from storage.schema import games, moves, names, races, results, seats, tile_races
from storage.servers.names import save_names
from storage.servers.opening import hosted, is_held, next_number
from storage.servers.owed import owe_log_entry
from storage.servers.servers import lock_server, require_not_banned

SET_ASIDE = "set_aside"
LIVE = games.c.ended_at.is_(None)
_SUMMARIES_AT_A_TIME = 25

_SAVE = sa.update(games).where(
    games.c.id == sa.bindparam("game"), games.c.version == sa.bindparam("was")
)
_SAVE_POSTS = sa.update(games).where(games.c.id == sa.bindparam("game"))
_TILE_RACE = sa.select(tile_races.c.id).where(
    tile_races.c.channel_id == sa.bindparam("channel"), tile_races.c.ended_at.is_(None)
)
_ADD_GAME = sa.insert(games)
_ADD_MOVE = sa.insert(moves)
_PEOPLE = games.outerjoin(seats, seats.c.game_id == games.c.id).outerjoin(
    names, (names.c.guild_id == games.c.guild_id) & (names.c.user_id == seats.c.user_id)
)
_POINTS = (
    sa.select(results.c.points)
    .where(results.c.game_id == games.c.id, results.c.won)
    .scalar_subquery()
    .label("points")
)
_WITH_SEATS = sa.select(games, _POINTS, seats.c.seat, seats.c.user_id, names.c.name).select_from(
    _PEOPLE
)
_SUMMARIES = _WITH_SEATS.with_only_columns(
    *games.c["id", "number", "guild_id", "channel_id", "parent_id", "private", "phase"],
    *games.c["live_id", "ended_at", "host", "voided", "summary"],
    # A final has the id of its race.
    sa.select(races.c.number).where(races.c.id == games.c.id).scalar_subquery().label("final_of"),
    sa.select(races.c.title).where(races.c.id == games.c.id).scalar_subquery().label("title"),
    *_WITH_SEATS.selected_columns["points", "seat", "user_id", "name"],
)


def _one(*conditions: sa.ColumnElement[bool]) -> sa.Executable:
    newest = sa.select(games.c.id).where(*conditions).order_by(games.c.number.desc()).limit(1)
    return _WITH_SEATS.where(games.c.id == newest.correlate(None).scalar_subquery())


_LATEST = _one(games.c.channel_id == sa.bindparam("channel"))


class Damaged(Exception):
    def __init__(self, game_id: int, cause: codec.Undecodable) -> None:
        super().__init__(f"game {game_id} cannot be decoded ({cause})")
        self.game_id = game_id


class _Write(NamedTuple):
    game: dict[str, Any] | None = None
    move: dict[str, Any] | None = None
    posts: dict[str, Any] | None = None
    people: tuple[Match, Match] | None = None
    result: Match | None = None
    entry: LogEntry | None = None


class GameStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._batches = Batches(self._write, clashes=(Outdated, Banned, IntegrityError))

    async def open(self, match: Match, events: Sequence[Event], most_hosted: int) -> Match:
        """Store a new match, and return it with its number on its server."""
        try:
            async with self._database.write() as connection:
                await lock_people(connection)
                match = replace(match, number=await next_number(connection, match.place.guild_id))
                await _take_channel(connection, match, most_hosted)
                fixed = {"id": match.id, "number": match.number, "seed": match.seed}
                row = _row(match, codec.clock_columns(match.clock)[0])
                await connection.execute(_ADD_GAME, fixed | asdict(match.place) | row)
                await _save_people(connection, None, match)
                await connection.execute(_ADD_MOVE, _move(match, events, match.id))
        except IntegrityError:
            raise await self._clash(match.id) from None
        return match

    async def save(
        self,
        before: Match,
        match: Match,
        events: Sequence[Event],
        interaction_id: int | None,
        now: float,
        entry: LogEntry | None = None,
    ) -> None:
        write = _Write(
            game={"game": match.id, "was": before.version, **_row(match, now)},
            move=_move(match, events, interaction_id) if events or interaction_id else None,
            people=(before, match) if _people(match) != _people(before) else None,
            result=match if before.live and not match.live else None,
            entry=entry,
        )
        try:
            await self._submit(write)
        except IntegrityError:
            raise await self._clash(interaction_id) from None

    async def hosted(self, guild_id: int, user_id: int, besides: int) -> int:
        async with self._database.read() as connection:
            return await hosted(connection, guild_id, user_id, besides)

    async def save_messages(self, game_id: int, posts: Messages) -> None:
        await self._submit(_Write(posts={"game": game_id, **_posts(posts)}))

    async def latest(self, channel_id: int) -> Match | None:
        """The channel's live game, or else the one that it played last."""
        return _match(await self._database.rows(_LATEST, channel=channel_id))

    async def by_id(self, guild_id: int, game_id: int) -> Match | None:
        query = _WITH_SEATS.where(games.c.guild_id == guild_id, games.c.id == game_id)
        return _match(await self._database.rows(query))

    async def by_number(self, guild_id: int, number: int) -> Match | None:
        query = _WITH_SEATS.where(games.c.guild_id == guild_id, games.c.number == number)
        return _match(await self._database.rows(query))

    async def live(self, guild_id: int) -> list[Summary]:
        return await self._summaries(
            sa.select(games.c.id).where(games.c.guild_id == guild_id, LIVE)
        )

    async def finished(
        self, guild_id: int, limit: int, channel: int | None = None, player: int | None = None
    ) -> list[Summary]:
        """The newest games that got past their lobby, on the server or in one channel."""
        where = [games.c.guild_id == guild_id, games.c.phase == "finished"]
        if channel is not None:
            where.append(games.c.channel_id == channel)
        if player is not None:
            theirs = seats.alias()
            where.append(games.c.id.in_(sa.select(theirs.c.game_id).filter_by(user_id=player)))
        ids = sa.select(games.c.id).where(*where).order_by(games.c.number.desc()).limit(limit)
        return await self._summaries(ids)

    async def live_channels(self, guild_id: int, channel_id: int) -> list[int]:
        """The ids of this channel and its threads, for those that have a live game."""
        here = (games.c.channel_id == channel_id) | (games.c.parent_id == channel_id)
        query = sa.select(games.c.channel_id).where(games.c.guild_id == guild_id, LIVE, here)
        return [row.channel_id for row in await self._database.rows(query)]

    async def points(self, game_id: int) -> int | None:
        rows = await self._database.rows(
            sa.select(results.c.points).filter_by(game_id=game_id, won=True)
        )
        return next((row.points for row in rows), None)

    async def events(self, game_id: int) -> list[bytes]:
        """The game's events, still encoded, so that a long game can be decoded off the
        event loop."""
        query = sa.select(moves.c.events).where(moves.c.game_id == game_id)
        return [row.events for row in await self._database.rows(query.order_by(moves.c.version))]

    async def note_thread(self, channel_id: int, private: bool) -> None:
        here = games.c.channel_id == channel_id
        await self._database.change(games.update().where(here).values(private=private))

    async def set_aside(self, game_id: int, now: float) -> None:
        """Mark a damaged game as ended, which frees its channel. Its snapshot is kept untouched."""
        await self._database.change(
            sa.update(games)
            .where(games.c.id == game_id)
            .values(phase=SET_ASIDE, ended_at=now, due_at=None)
        )

    async def set_aside_ids(self) -> list[int]:
        query = sa.select(games.c.id).where(games.c.phase == SET_ASIDE)
        return [row.id for row in await self._database.rows(query)]

    async def _submit(self, write: _Write) -> None:
        # PostgreSQL runs several transactions at once, so only SQLite gains from a batch.
        await (self._batches.submit(write) if self._database.address.path else self._write([write]))

    async def _write(self, writes: Sequence[_Write]) -> None:
        async with self._database.write() as connection:
            if any(write.people or write.result or write.entry for write in writes):
                await lock_people(connection)
            rows = [write.game for write in writes if write.game]
            if rows and (await connection.execute(_SAVE, rows)).rowcount != len(rows):
                raise Outdated
            if rows := [write.move for write in writes if write.move]:
                await connection.execute(_ADD_MOVE, rows)
            if rows := [write.posts for write in writes if write.posts]:
                await connection.execute(_SAVE_POSTS, rows)
            for write in writes:
                if write.people:
                    await _save_people(connection, *write.people)
                if write.result:
                    await record_result(connection, write.result)
                if write.entry:
                    await lock_server(connection, write.entry.guild_id)
                    await owe_log_entry(connection, write.entry)

    async def _summaries(self, ids: sa.Select[Any]) -> list[Summary]:
        query = _SUMMARIES.where(games.c.id.in_(ids.correlate(None)))
        rows = await self._database.rows(query.order_by(games.c.number.desc()))
        found = []
        for number, (_, group) in enumerate(groupby(rows, key=lambda row: row.id)):
            if number % _SUMMARIES_AT_A_TIME == 0:
                await asyncio.sleep(0)  # Let other tasks run.
            # Leave a damaged game out, so that the list still opens. The damage is reported when
            # the game is used in its channel.
            with suppress(codec.Undecodable):
                found.append(codec.decode_summary(*_gathered(list(group))))
        return found

    async def has_move_by(self, interaction_id: int | None) -> bool:
        seen = sa.select(moves.c.game_id).where(moves.c.interaction_id == interaction_id)
        return bool(interaction_id and await self._database.rows(seen))

    async def _clash(self, interaction_id: int | None) -> Exception:
        return Repeated() if await self.has_move_by(interaction_id) else Outdated()


def _posts(posts: Messages) -> dict[str, Any]:
    return {name: getattr(posts, name) for name in Messages.__slots__}


def _row(match: Match, now: float) -> dict[str, Any]:
    cancelled = not match.live and not match.started
    return {
        "version": match.version,
        "phase": "cancelled" if cancelled else match.game.phase.value,
        "host": match.seats.host,
        "saved_at": now,
        "snapshot": codec.encode_snapshot(match),
        "summary": codec.encode_summary(match),
        "paused_by": match.pause and match.pause.user_id,
        "paused_by_name": match.pause and match.pause.name,
        "pause_reason": match.pause and match.pause.reason,
        "since": codec.clock_columns(match.clock)[0],
        "due_at": match.clock.due_at,
        "ended_at": match.clock.ended_at,
        **_posts(match.messages),
    }


def _move(match: Match, events: Sequence[Event], interaction_id: int | None) -> dict[str, Any]:
    return {
        "game_id": match.id,
        "version": match.version,
        "interaction_id": interaction_id,
        "events": codec.encode_events(events),
    }


def _match(rows: Sequence[Any]) -> Match | None:
    if not rows or rows[0].phase == SET_ASIDE:
        return None
    try:
        return codec.decode_match(*_gathered(rows))
    except codec.Undecodable as error:
        raise Damaged(rows[0].id, error) from None


def _gathered(rows: Sequence[Any]) -> tuple[Any, dict[int, int], dict[int, str]]:
    """Turn one game's joined rows into the game's row, users by seat, and names by seat."""
    # Reading by position is several times faster than by column name.
    people = [row[-3:] for row in rows]
    users = {seat: user_id for seat, user_id, _ in people if user_id is not None}
    return rows[0], users, {seat: name for seat, _, name in people if name}


def _people(match: Match) -> object:
    return set(match.seated), match.seats.names


async def _take_channel(connection: AsyncConnection, match: Match, most_hosted: int) -> None:
    if await connection.scalar(_TILE_RACE, {"channel": match.place.channel_id}):
        raise TileRaceHere
    if match.kind is FINAL:
        await connection.execute(races.update().filter_by(id=match.id).values(holds=False))
    elif await is_held(connection, match.place.channel_id):
        raise ChannelHeld
    else:
        host = match.seats.users[match.seats.host]
        if await hosted(connection, match.place.guild_id, host, match.id) >= most_hosted:
            raise HostingTooMany


async def _save_people(connection: AsyncConnection, before: Match | None, match: Match) -> None:
    guild_id, users = match.place.guild_id, match.seats.users
    for seat in (users.keys() & match.seated) - set(before.seated if before else ()):
        if before:  # For a new game, `open` holds the server's lock already.
            await lock_server(connection, guild_id)
        await require_not_banned(connection, guild_id, users[seat])
    # Save only names that changed in this match. Another match may have saved a newer name since
    # this one was loaded.
    if named := match.seats.names.items() - (before.seats.names.items() if before else ()):
        await save_names(connection, guild_id, {users[seat]: name for seat, name in named})
    insert = upsert(connection, seats)
    await connection.execute(
        insert.on_conflict_do_update(
            index_elements=seats.primary_key, set_={"seated": insert.excluded.seated}
        ),
        [
            {"game_id": match.id, "seat": seat, "user_id": user, "seated": seat in match.seated}
            for seat, user in match.seats.users.items()
        ],
    )
