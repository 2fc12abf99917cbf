"""Checks that opening a game and opening a race both need, and the server's numbering of them."""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.schema import games, races, seats, servers
from storage.servers.servers import lock_server


def _others_live(table: sa.Table, hosts: sa.ColumnElement[bool]) -> sa.ScalarSelect[int]:
    others = (table.c.guild_id == sa.bindparam("guild")) & (table.c.id != sa.bindparam("besides"))
    query = sa.select(sa.func.count()).where(others, table.c.ended_at.is_(None), hosts)
    return query.scalar_subquery()


_USER = sa.bindparam("user", type_=sa.BigInteger)
_HOSTS_GAME = sa.exists().where(
    seats.c.game_id == games.c.id, seats.c.seat == games.c.host, seats.c.user_id == _USER
)
_HOSTED = sa.select(
    _others_live(games, _HOSTS_GAME) + _others_live(races, races.c.host_id == _USER)
)
_COUNT = servers.update().where(servers.c.guild_id == sa.bindparam("guild"))
_HOLDING = sa.select(races.c.id).where(races.c.channel_id == sa.bindparam("channel"), races.c.holds)


async def hosted(connection: AsyncConnection, guild_id: int, user_id: int, besides: int) -> int:
    """How many other live games and races this user hosts on the server."""
    values = {"guild": guild_id, "user": user_id, "besides": besides}
    return int((await connection.execute(_HOSTED, values)).scalar_one())


async def next_number(connection: AsyncConnection, guild_id: int) -> int:
    """The number for the server's next game or race. This also takes the server's lock."""
    number: int = (await lock_server(connection, guild_id)).games_opened + 1
    await connection.execute(_COUNT, {"guild": guild_id, "games_opened": number})
    return number


async def is_held(connection: AsyncConnection, channel_id: int) -> bool:
    """Whether a race is keeping the channel for its final."""
    return await connection.scalar(_HOLDING, {"channel": channel_id}) is not None
