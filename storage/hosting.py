"""What games and races share when one opens: the host's limit, and the server's numbering."""

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.schema import games, races, seats, servers
from storage.servers import lock_server


async def hosted(connection: AsyncConnection, guild_id: int, user_id: int, besides: int) -> int:
    """How many other live games and races this user hosts on the server."""
    hosts = (seats.c.game_id == games.c.id) & (seats.c.seat == games.c.host)
    theirs = {
        games: sa.exists().where(hosts, seats.c.user_id == user_id),
        races: races.c.host_id == user_id,
    }
    in_games, in_races = (
        sa.select(sa.func.count())
        .where(table.c.guild_id == guild_id, table.c.ended_at.is_(None), table.c.id != besides, own)
        .scalar_subquery()
        for table, own in theirs.items()
    )
    return int((await connection.execute(sa.select(in_games + in_races))).scalar_one())


async def next_number(connection: AsyncConnection, guild_id: int) -> int:
    """Also takes the server's lock."""
    number: int = (await lock_server(connection, guild_id)).games_opened + 1
    update = servers.update().where(servers.c.guild_id == guild_id)
    await connection.execute(update, {"games_opened": number})
    return number
