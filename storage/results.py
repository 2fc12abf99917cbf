"""Writes a won game into the records, inside the transaction of its winning move."""

from collections.abc import Callable
from dataclasses import asdict, fields
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import upsert
from storage.model.match import Match
from storage.model.records import Period, Standing
from storage.model.seats import Review
from storage.schema import luck, results, rivals, runs, standings
from storage.servers import lock_server

# A player's standing after a match, from the one before it.
Scoring = Callable[[Standing, Match], Standing]


def standing_of(row: Any) -> Standing:
    return Standing(**{field.name: getattr(row, field.name) for field in fields(Standing)})


async def record_result(connection: AsyncConnection, match: Match, score: Scoring) -> None:
    now = match.clock.ended_at
    if match.champion is not None and (user := match.seats.users.get(int(match.champion))):
        theirs = (runs.c.race_id == match.id) & (runs.c.user_id == user)
        await connection.execute(runs.update().where(theirs).values(champion=True))
    if now is None or match.winner is None or not match.seats.played:
        return
    season = (await lock_server(connection, match.place.guild_id)).season
    await _add(connection, luck.c.times, _practice(match))
    if not match.counted:
        return
    won = {user: seat == match.game.winner for seat, user in match.seats.played.items()}
    game = {
        "game_id": match.id,
        "guild_id": match.place.guild_id,
        "season": season,
        "ended_at": now,
    }
    await connection.execute(
        results.insert(), [{**game, "user_id": user, "won": won[user]} for user in won]
    )
    await _add_standings(connection, match, score, Period.keys(now, season))
    beaten = [
        {"guild_id": match.place.guild_id, "user_id": winner, "loser_id": loser, "wins": 1}
        for winner in won
        for loser in won
        if won[winner] and not won[loser]
    ]
    await _add(connection, rivals.c.wins, beaten)
    await _add(connection, luck.c.times, _luck(match))


async def _add_standings(
    connection: AsyncConnection, match: Match, score: Scoring, periods: list[str]
) -> None:
    users = match.seats.played.values()
    theirs = sa.and_(
        standings.c.guild_id == match.place.guild_id,
        standings.c.period.in_(periods),
        standings.c.user_id.in_(users),
    )
    stored = await connection.execute(standings.select().where(theirs))
    before = {(row.period, row.user_id): standing_of(row) for row in stored}
    rows = []
    for period in periods:
        for user in users:
            new = score(before.get((period, user), Standing(user)), match)
            rows.append({"guild_id": match.place.guild_id, "period": period, **asdict(new)})
    await connection.execute(standings.delete().where(theirs))
    await connection.execute(standings.insert(), rows)


def _practice(match: Match) -> list[dict[str, Any]]:
    """What is kept apart from the ranked record."""
    against = not match.counted and any(seat.computer and seat.played for seat in match.seats.all)
    rows = []
    for seat, user in match.seats.played.items():
        review = match.seats[seat].review or Review()
        counts = {"picks": review.picks, "best picks": review.best_picks}
        counts |= {"computer games": against, "computer wins": against and seat == match.winner}
        rows += [
            {"guild_id": match.place.guild_id, "user_id": user, "what": what, "times": int(times)}
            for what, times in counts.items()
            if times
        ]
    return rows


def _luck(match: Match) -> list[dict[str, Any]]:
    rows = []
    for seat, user in match.seats.played.items():
        met = match.seats[seat].luck
        counts = {f"d{len(met.faces)}:{face}": times for face, times in enumerate(met.faces, 1)}
        rows += [
            {"guild_id": match.place.guild_id, "user_id": user, "what": what, "times": times}
            for what, times in {"snakes": met.snakes, "ladders": met.ladders, **counts}.items()
        ]
    return rows


async def _add(
    connection: AsyncConnection, total: sa.Column[int], rows: list[dict[str, Any]]
) -> None:
    if rows:
        insert = upsert(connection, total.table)
        add = {total.name: total + insert.excluded[total.name]}
        await connection.execute(
            insert.on_conflict_do_update(index_elements=total.table.primary_key, set_=add), rows
        )
