"""Counts how often a winner has beaten each opponent in a week, for the cap on points.

An opponent is stored as a hash of their id, with a new salt for each server and week. So these rows
can stay when the opponent uses `/forgetme`: the winner keeps their points, and the cap still holds.
Once the week's salt is deleted, the hash cannot be traced to anyone.
"""

import hashlib
import secrets
from collections import Counter
from collections.abc import Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import scoring
from storage.schema import beaten, results, servers


async def earn(
    connection: AsyncConnection,
    server: Any,
    game_id: int,
    week: int,
    winner: int,
    losers: Sequence[int],
) -> int:
    """Record a win, and return its points. `server` is the server's row, which must be locked."""
    if not losers:
        return 0
    salt = server.salt if server.salt_week == week else await _new_salt(connection, server, week)
    opponents = [_opponent(salt, loser) for loser in losers]
    theirs = {"guild_id": server.guild_id, "user_id": winner, "week": week}
    earlier = sa.select(beaten.c.opponent).filter_by(**theirs)
    met = Counter(await connection.scalars(earlier.where(beaten.c.opponent.in_(opponents))))
    rows = [theirs | {"game_id": game_id, "opponent": opponent} for opponent in opponents]
    await connection.execute(beaten.insert(), rows)
    return scoring.points_for_win(met[opponent] for opponent in opponents)


async def take_back(
    connection: AsyncConnection, guild_id: int, game_id: int, week: int, winner: int
) -> None:
    """Remove a voided win, and work out the winner's points for that week again.

    Later wins may now earn points that the cap had denied them.
    """
    theirs = {"guild_id": guild_id, "user_id": winner, "week": week}
    await connection.execute(beaten.delete().filter_by(**theirs, game_id=game_id))
    same = (results.c.game_id == beaten.c.game_id) & (results.c.user_id == winner)
    query = sa.select(*beaten.c["game_id", "opponent"]).filter_by(**theirs).join(results, same)
    query = query.add_columns(results.c.points).order_by(results.c.ended_at, results.c.game_id)
    met, earned, stored = Counter[int](), Counter[int](), {}
    for game, opponent, points in await connection.execute(query):
        earned[game] += scoring.points_for_win([met[opponent]])
        met[opponent] += 1
        stored[game] = points
    for game in (game for game, points in stored.items() if points != earned[game]):
        win = results.update().filter_by(game_id=game, user_id=winner)
        await connection.execute(win.values(points=earned[game]))


async def _new_salt(connection: AsyncConnection, server: Any, week: int) -> bytes:
    salt = secrets.token_bytes(16)
    # A win from the end of last week may be saved late. It must not replace the new week's salt.
    if server.salt_week is None or week > server.salt_week:
        update = servers.update().filter_by(guild_id=server.guild_id)
        await connection.execute(update.values(salt=salt, salt_week=week))
    return salt


def _opponent(salt: bytes, user_id: int) -> int:
    digest = hashlib.blake2b(str(user_id).encode(), key=salt, digest_size=8).digest()
    return int.from_bytes(digest, signed=True)
