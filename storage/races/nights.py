"""Turns a game night that is owed into a race, or passes it over."""

from dataclasses import replace

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import codec
from storage.db.database import Database, lock_people
from storage.errors import Outdated
from storage.model.calendar import week_of
from storage.model.night import Night
from storage.model.race import Race
from storage.schema import news, races
from storage.servers.night_plan import is_owed, owe_event, plan_after, planned
from storage.servers.servers import lock_server


async def take_night(connection: AsyncConnection, race: Race, night: Night) -> Race:
    """Call this in the transaction that opens the night's race, and store the race that it returns.

    Raises `Outdated` if the night was opened, moved or stopped meanwhile.
    """
    guild_id = race.place.guild_id
    settings = codec.decode_settings((await lock_server(connection, guild_id)).settings)
    if await planned(connection, guild_id) != night:
        raise Outdated
    await plan_after(connection, guild_id, settings, night, night.starts_at)
    await connection.execute(news.delete().where(is_owed(guild_id, night)))
    race = replace(race, starts_at=night.starts_at)
    if not await _earns_points(connection, guild_id, night):
        return race
    # If there was another night today, nobody came to it. This one takes its place.
    earlier = races.update().filter_by(guild_id=guild_id, night=night.day)
    await connection.execute(earlier.values(night=None))
    return replace(race, night=night.day)


async def _earns_points(connection: AsyncConnection, guild_id: int, night: Night) -> bool:
    """One night a week does, so that moving it about earns nothing. An empty one is not counted."""
    monday = week_of(night.day)
    was_used = (races.c.entered > 0) | races.c.ended_at.is_(None)
    that_week = (races.c.guild_id == guild_id) & races.c.night.between(monday, monday + 6)
    return not await connection.scalar(sa.select(sa.exists().where(that_week, was_used)))


class NightStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def next(self, guild_id: int) -> Night | None:
        async with self._database.read() as connection:
            return await planned(connection, guild_id)

    async def earns_points(self, guild_id: int, night: Night) -> bool:
        async with self._database.read() as connection:
            return await _earns_points(connection, guild_id, night)

    async def is_unsettled(self, guild_id: int, days: range) -> bool:
        """Whether a night of one of these days is still open, or has yet to open."""
        still_open = sa.exists().where(
            races.c.guild_id == guild_id,
            races.c.night.between(days[0], days[-1]),
            races.c.ended_at.is_(None),
        )
        async with self._database.read() as connection:
            # In this order, so that a night which opens between the two queries is not missed.
            night = await planned(connection, guild_id)
            is_to_come = night is not None and night.day in days
            return is_to_come or bool(await connection.scalar(sa.select(still_open)))

    async def owe_event(self, guild_id: int, now: float) -> None:
        async with self._database.write() as connection:
            await lock_server(connection, guild_id)
            await owe_event(connection, guild_id, now)

    async def skip(self, guild_id: int, night: Night, next_after: float) -> bool:
        """Returns False if it was opened, moved or stopped meanwhile."""
        async with self._database.write() as connection:
            await lock_people(connection)
            settings = codec.decode_settings((await lock_server(connection, guild_id)).settings)
            await plan_after(connection, guild_id, settings, night, next_after)
            still_owed = sa.select(sa.exists().where(is_owed(guild_id, night)))
            return bool(await connection.scalar(still_owed))
