"""Writes a won game into the records, inside the transaction of its winning move."""

from collections.abc import Collection, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage import scoring
from storage.db.database import upsert
from storage.league import points
from storage.model.calendar import month_of, week_of
from storage.model.league import Period, Result, Standing
from storage.model.match import Match
from storage.model.seats import Review
from storage.schema import luck, results, rivals, runs, standings
from storage.servers.owed import calendar_of, owe_month, owe_week
from storage.servers.servers import lock_server

_TOTALS = [name for name in Standing._fields if name in standings.c]


def standing_of(row: Any) -> Standing:
    return Standing(**{name: getattr(row, name) for name in _TOTALS})


def standing_row(guild_id: int, period: str, standing: Standing) -> dict[str, Any]:
    return {
        "guild_id": guild_id,
        "period": period,
        "share": standing.win_ratio,
        **{name: getattr(standing, name) for name in _TOTALS},
    }


async def record_result(connection: AsyncConnection, match: Match) -> None:
    now, guild_id = match.clock.ended_at, match.place.guild_id
    await crown(connection, match, True)
    if now is None or match.winner is None or not match.seats.played:
        return
    server = await lock_server(connection, guild_id)
    scored = [result._replace(ended_at=now) for result in scoring.results(match)]
    await add_counts(connection, match, scored, match.seats.played.values(), 1)
    if not scored:
        return
    day = (await calendar_of(connection, guild_id)).day_at(now)
    losers = [result.user_id for result in scored if not result.won]
    for place, result in enumerate(scored):
        if result.won:
            earned = await points.earn(
                connection, server, match.id, week_of(day), result.user_id, losers
            )
            scored[place] = result._replace(points=earned)
            await owe_week(connection, guild_id, week_of(day))
            await owe_month(connection, guild_id, month_of(day))
    game = {"game_id": match.id, "guild_id": guild_id, "season": server.season, "day": day}
    await connection.execute(results.insert(), [game | result._asdict() for result in scored])
    await _add_standings(connection, guild_id, scored, Period.keys(day, server.season))


async def crown(connection: AsyncConnection, match: Match, crowned: bool) -> None:
    seat = scoring.champion(match)
    if seat is not None and (user := match.seats.users.get(int(seat))):
        theirs = runs.update().filter_by(race_id=match.id, user_id=user)
        await connection.execute(theirs.values(champion=crowned))


async def add_counts(
    connection: AsyncConnection,
    match: Match,
    scored: Sequence[Result],
    users: Collection[int],
    sign: int,
) -> None:
    """Add the game's rolls, jumps, picks and head-to-head wins to these users' statistics.

    With a `sign` of -1, subtract them.
    """
    counts = [*_practice(match), *(_luck(match) if match.counted else ())]
    signed = [row | {"times": sign * row["times"]} for row in counts if row["user_id"] in users]
    await _add(connection, luck.c.times, signed)
    pairs = [
        {
            "guild_id": match.place.guild_id,
            "user_id": a.user_id,
            "loser_id": b.user_id,
            "wins": sign,
        }
        for a in scored
        for b in scored
        if a.won and not b.won
    ]
    await _add(connection, rivals.c.wins, pairs)


async def _add_standings(
    connection: AsyncConnection,
    guild_id: int,
    scored: Sequence[Result],
    periods: list[str],
) -> None:
    theirs = sa.and_(
        standings.c.guild_id == guild_id,
        standings.c.period.in_(periods),
        standings.c.user_id.in_([result.user_id for result in scored]),
    )
    stored = await connection.execute(standings.select().where(theirs))
    before = {(row.period, row.user_id): standing_of(row) for row in stored}
    rows = []
    for period in periods:
        for result in scored:
            old = before.get((period, result.user_id), Standing(result.user_id))
            rows.append(standing_row(guild_id, period, scoring.add(old, result)))
    await connection.execute(standings.delete().where(theirs))
    await connection.execute(standings.insert(), rows)


def _practice(match: Match) -> list[dict[str, Any]]:
    """Rows for the counts that need no ranked game: picks, and games against computers."""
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
