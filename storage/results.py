"""Writes a counted game into the records, inside the transaction of its winning move."""

from dataclasses import asdict, dataclass
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.database import upsert
from storage.periods import Period
from storage.schema import luck, results, rivals, standings
from storage.servers import lock_server
from storage.table import Table

GAMES_FOR_A_RATE = 5


@dataclass(frozen=True)
class Standing:
    user_id: int
    games: int = 0
    wins: int = 0
    streak: int = 0
    best_streak: int = 0
    fastest: int | None = None

    @classmethod
    def of(cls, row: Any) -> "Standing":
        return cls(row.user_id, row.games, row.wins, row.streak, row.best_streak, row.fastest)

    def after(self, won: bool, turns: int | None) -> "Standing":
        streak = self.streak + 1 if won else 0
        times = [time for time in (self.fastest, turns if won else None) if time is not None]
        return Standing(
            self.user_id,
            self.games + 1,
            self.wins + won,
            streak,
            max(self.best_streak, streak),
            min(times, default=None),
        )


async def record_result(connection: AsyncConnection, table: Table) -> None:
    now = table.ended_at
    if now is None or not table.played:
        return
    season = (await lock_server(connection, table.guild_id)).season
    won = {user: seat == table.game.winner for seat, user in table.played.items()}
    game = {"game_id": table.id, "guild_id": table.guild_id, "season": season, "ended_at": now}
    await connection.execute(
        results.insert(), [{**game, "user_id": user, "won": won[user]} for user in won]
    )
    await _add_standings(connection, table, won, [period.key(now, season) for period in Period])
    beaten = [
        {"guild_id": table.guild_id, "user_id": winner, "loser_id": loser, "wins": 1}
        for winner in won
        for loser in won
        if won[winner] and not won[loser]
    ]
    await _add(connection, rivals.c.wins, beaten)
    await _add(connection, luck.c.times, _luck(table))


async def _add_standings(
    connection: AsyncConnection, table: Table, won: dict[int, bool], periods: list[str]
) -> None:
    theirs = sa.and_(
        standings.c.guild_id == table.guild_id,
        standings.c.period.in_(periods),
        standings.c.user_id.in_(won),
    )
    stored = await connection.execute(standings.select().where(theirs))
    before = {(row.period, row.user_id): Standing.of(row) for row in stored}
    winner = table.game.current
    # A win by forfeit is no race time.
    turns = winner.turns if winner.square == table.game.board.size else None
    rows = []
    for period in periods:
        for user in won:
            new = before.get((period, user), Standing(user)).after(won[user], turns)
            rate = new.wins / new.games if new.games >= GAMES_FOR_A_RATE else None
            rows.append({"guild_id": table.guild_id, "period": period, "rate": rate, **asdict(new)})
    await connection.execute(standings.delete().where(theirs))
    await connection.execute(standings.insert(), rows)


def _luck(table: Table) -> list[dict[str, Any]]:
    rows = []
    for seat, user in table.played.items():
        met = table.seats[seat].luck
        counts = {f"d{len(met.faces)}:{face}": times for face, times in enumerate(met.faces, 1)}
        rows += [
            {"guild_id": table.guild_id, "user_id": user, "what": what, "times": times}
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
