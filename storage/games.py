"""Stored tables. A snapshot, its events and any result are written together or not at all."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.exc import IntegrityError
from sqlalchemy.ext.asyncio import AsyncConnection

from engine.events import Event
from storage import codec
from storage.batches import Batches
from storage.database import Database, upsert
from storage.results import record_result
from storage.schema import games, moves, seats, servers
from storage.servers import lock_server
from storage.table import Posts, Table

SET_ASIDE = "set_aside"
LIVE = games.c.ended_at.is_(None)

_SAVE = sa.update(games).where(
    games.c.id == sa.bindparam("game"), games.c.version == sa.bindparam("was")
)
_SAVE_POSTS = sa.update(games).where(games.c.id == sa.bindparam("game"))
_ADD_MOVE = sa.insert(moves)
_WITH_SEATS = sa.select(games, seats.c.seat, seats.c.user_id).outerjoin_from(
    games, seats, seats.c.game_id == games.c.id
)
_COLUMNS = ("id", "guild_id", "channel_id", "parent_id", "number", "version")
_TIMES = ("since", "due_at", "ended_at")


def _one(*conditions: sa.ColumnElement[bool]) -> sa.Executable:
    newest = sa.select(games.c.id).where(*conditions).order_by(games.c.number.desc()).limit(1)
    return _WITH_SEATS.where(games.c.id == newest.correlate(None).scalar_subquery())


_LATEST = _one(games.c.channel_id == sa.bindparam("channel"))


class Outdated(Exception):
    """The stored game is not the one that was changed. Reload and try again."""


class Repeated(Exception):
    """This interaction has had its effect already."""


class HostingTooMany(Exception):
    pass


class Damaged(Exception):
    def __init__(self, game_id: int, cause: codec.Undecodable) -> None:
        super().__init__(f"game {game_id} cannot be decoded ({cause})")
        self.game_id = game_id


class _Write(NamedTuple):
    game: dict[str, Any] | None = None
    move: dict[str, Any] | None = None
    posts: dict[str, Any] | None = None
    seats: Table | None = None
    result: Table | None = None


class Games:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._batches = Batches(self._write, clashes=(Outdated, IntegrityError))

    async def open(self, table: Table, events: Sequence[Event], most_hosted: int) -> Table:
        """Store a new table, and return it with its number on its server."""
        try:
            async with self._database.write() as connection:
                server = await lock_server(connection, table.guild_id)
                if await _hosted(connection, table, table.id) >= most_hosted:
                    raise HostingTooMany
                table = replace(table, number=server.games_opened + 1)
                await connection.execute(
                    sa.update(servers).where(servers.c.guild_id == table.guild_id),
                    {"games_opened": table.number},
                )
                fixed = {name: getattr(table, name) for name in (*_COLUMNS, "seed")}
                await connection.execute(sa.insert(games), fixed | _row(table, table.since))
                await _save_seats(connection, table)
                await connection.execute(_ADD_MOVE, _move(table, events, table.id))
        except IntegrityError:
            raise await self._clash(table.id) from None
        return table

    async def save(
        self,
        before: Table,
        table: Table,
        events: Sequence[Event],
        interaction_id: int | None,
        now: float,
    ) -> None:
        write = _Write(
            game={"game": table.id, "was": before.version, **_row(table, now)},
            move=_move(table, events, interaction_id) if events or interaction_id else None,
            seats=table if set(table.seated) != set(before.seated) else None,
            result=table if table.counted and not before.counted else None,
        )
        try:
            await self._submit(write)
        except IntegrityError:
            raise await self._clash(interaction_id) from None

    async def hosted(self, table: Table, besides: int) -> int:
        """How many other live games this table's host has on its server."""
        async with self._database.read() as connection:
            return await _hosted(connection, table, besides)

    async def save_posts(self, game_id: int, posts: Posts) -> None:
        await self._submit(_Write(posts={"game": game_id, **_posts(posts)}))

    async def latest(self, channel_id: int) -> Table | None:
        """The channel's live game, or else the one that it played last."""
        return _table(await self._database.rows(_LATEST, channel=channel_id))

    async def by_id(self, guild_id: int, game_id: int) -> Table | None:
        query = _WITH_SEATS.where(games.c.guild_id == guild_id, games.c.id == game_id)
        return _table(await self._database.rows(query))

    async def by_number(self, guild_id: int, number: int) -> Table | None:
        query = _WITH_SEATS.where(games.c.guild_id == guild_id, games.c.number == number)
        return _table(await self._database.rows(query))

    async def live(self, guild_id: int) -> list[Table]:
        return await self._many(sa.select(games.c.id).where(games.c.guild_id == guild_id, LIVE))

    async def finished(self, guild_id: int, limit: int, channel: int | None = None) -> list[Table]:
        """The newest games that got past their lobby, on the server or in one channel."""
        where = [games.c.guild_id == guild_id, games.c.phase == "finished"]
        if channel is not None:
            where.append(games.c.channel_id == channel)
        ids = sa.select(games.c.id).where(*where).order_by(games.c.number.desc()).limit(limit)
        return await self._many(ids)

    async def live_channels(self, guild_id: int, channel_id: int) -> list[int]:
        """Where games are on in this channel and its threads."""
        here = (games.c.channel_id == channel_id) | (games.c.parent_id == channel_id)
        query = sa.select(games.c.channel_id).where(games.c.guild_id == guild_id, LIVE, here)
        return [row.channel_id for row in await self._database.rows(query)]

    async def events(self, game_id: int) -> list[bytes]:
        """Still encoded: a long game is better decoded off the event loop."""
        query = sa.select(moves.c.events).where(moves.c.game_id == game_id)
        return [row.events for row in await self._database.rows(query.order_by(moves.c.version))]

    async def set_aside(self, game_id: int, now: float) -> None:
        """Free the channel of a damaged game. Its bytes stay as they are."""
        await self._database.change(
            sa.update(games)
            .where(games.c.id == game_id)
            .values(phase=SET_ASIDE, ended_at=now, due_at=None)
        )

    async def set_aside_ids(self) -> list[int]:
        query = sa.select(games.c.id).where(games.c.phase == SET_ASIDE)
        return [row.id for row in await self._database.rows(query)]

    async def _submit(self, write: _Write) -> None:
        # PostgreSQL writes side by side, and its driver does not count the rows of a batch.
        await (self._batches.submit(write) if self._database.address.path else self._write([write]))

    async def _write(self, writes: Sequence[_Write]) -> None:
        async with self._database.write() as connection:
            rows = [write.game for write in writes if write.game]
            if rows and (await connection.execute(_SAVE, rows)).rowcount != len(rows):
                raise Outdated
            if rows := [write.move for write in writes if write.move]:
                await connection.execute(_ADD_MOVE, rows)
            if rows := [write.posts for write in writes if write.posts]:
                await connection.execute(_SAVE_POSTS, rows)
            for write in writes:
                if write.seats:
                    await _save_seats(connection, write.seats)
                if write.result:
                    await record_result(connection, write.result)

    async def _many(self, ids: sa.Select[Any]) -> list[Table]:
        query = _WITH_SEATS.where(games.c.id.in_(ids.correlate(None)))
        rows = await self._database.rows(query.order_by(games.c.number.desc()))
        tables = []
        for _, group in groupby(rows, key=lambda row: row.id):
            try:
                tables.append(_table(list(group)))
            except Damaged:
                continue  # Its own channel reports it; a list should still open.
        return [table for table in tables if table]

    async def _clash(self, interaction_id: int | None) -> Exception:
        seen = sa.select(moves.c.game_id).where(moves.c.interaction_id == interaction_id)
        return Repeated() if interaction_id and await self._database.rows(seen) else Outdated()


def _posts(posts: Posts) -> dict[str, Any]:
    return {name: getattr(posts, name) for name in Posts.__slots__}


def _row(table: Table, now: float) -> dict[str, Any]:
    cancelled = not table.live and not table.started
    return {
        "version": table.version,
        "phase": "cancelled" if cancelled else table.game.phase.value,
        "host": table.host,
        "saved_at": now,
        "snapshot": codec.encode_snapshot(table),
        **{name: getattr(table, name) for name in _TIMES},
        **_posts(table.posts),
    }


def _move(table: Table, events: Sequence[Event], interaction_id: int | None) -> dict[str, Any]:
    return {
        "game_id": table.id,
        "version": table.version,
        "interaction_id": interaction_id,
        "events": codec.encode_events(events),
    }


def _table(rows: Sequence[Any]) -> Table | None:
    if not rows or rows[0].phase == SET_ASIDE:
        return None
    row = rows[0]._mapping
    columns = {name: row[name] for name in (*_COLUMNS, *_TIMES)}
    columns["posts"] = {name: row[name] for name in Posts.__slots__}
    columns["users"] = {seat.seat: seat.user_id for seat in rows if seat.user_id is not None}
    try:
        # The seed is added afterwards, because a decoding error quotes its input.
        return replace(codec.decode_snapshot(row["snapshot"], columns), seed=row["seed"])
    except codec.Undecodable as error:
        raise Damaged(row["id"], error) from None


async def _hosted(connection: AsyncConnection, table: Table, besides: int) -> int:
    hosts = (seats.c.game_id == games.c.id) & (seats.c.seat == games.c.host)
    theirs = sa.exists().where(hosts, seats.c.user_id == table.users[table.host])
    others = (games.c.guild_id == table.guild_id, LIVE, games.c.id != besides)
    query = sa.select(sa.func.count()).where(*others, theirs)
    return (await connection.execute(query)).scalar_one()


async def _save_seats(connection: AsyncConnection, table: Table) -> None:
    insert = upsert(connection, seats)
    await connection.execute(
        insert.on_conflict_do_update(
            index_elements=seats.primary_key, set_={"seated": insert.excluded.seated}
        ),
        [
            {"game_id": table.id, "seat": seat, "user_id": user, "seated": seat in table.seated}
            for seat, user in table.users.items()
        ],
    )
