"""Points, worked out for past results too; voided games; and the champion's role."""

import hashlib
import json
import logging
import secrets
import time
from collections import Counter
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from itertools import groupby
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"

log = logging.getLogger("storage.migrate")

_CAP, _DAY = 3, 86_400
_A_WEEK = sa.text(
    "SELECT game_id, user_id, season, ended_at, won, CASE WHEN won THEN (SELECT events FROM moves"
    " WHERE moves.game_id = results.game_id ORDER BY version DESC LIMIT 1) END AS events"
    " FROM results WHERE guild_id = :guild AND ended_at >= :start AND ended_at < :end"
    " AND (ended_at, game_id) > (:at, :game) ORDER BY ended_at, game_id LIMIT 20000"
)
_WEEKS = sa.text("SELECT guild_id, min(ended_at), max(ended_at) FROM results GROUP BY guild_id")
_BEAT = sa.text("INSERT INTO beaten VALUES (:user, :guild, :week, :opponent, :game)")
_WON = sa.text(
    "UPDATE results SET points = :points, turns = :turns WHERE game_id = :game AND user_id = :user"
)
_TOTAL = sa.text(
    "UPDATE standings SET points = points + :points"
    " WHERE guild_id = :guild AND period = :period AND user_id = :user"
)
_SALT = sa.text("UPDATE servers SET salt_week = :week, salt = :salt WHERE guild_id = :guild")
_OWE = sa.text(
    "INSERT INTO news (guild_id, kind, subject, due_at) VALUES (:guild, :kind, :week, :at)"
)


def upgrade() -> None:
    _add_tables()
    work_out_points()


def work_out_points() -> None:
    began, connection = time.monotonic(), op.get_bind()
    scores = ("wins", "rate", "best_streak", "fastest", "points")
    for score in scores:
        op.drop_index(f"standings_by_{score}", "standings", if_exists=True)
    op.create_index("results_in_order", "results", ["guild_id", "ended_at", "game_id"])
    wins = 0
    for guild_id, first, last in connection.execute(_WEEKS).all():
        for week in range((int(first // _DAY) + 3) // 7 * 7 - 3, int(last // _DAY) + 1, 7):
            wins += _score_week(connection, guild_id, week)
    op.drop_index("results_in_order", "results")
    op.execute("UPDATE standings SET share = CAST(wins AS double precision) / games WHERE wins > 0")
    for score in scores:
        order = sa.text("fastest DESC") if score == "fastest" else score
        columns = ["guild_id", "period", order, "share", "user_id"]
        op.create_index(f"standings_by_{score}", "standings", columns)
    if wins:
        log.info("Worked out the points of %s wins in %.1f s", wins, time.monotonic() - began)


def _add_tables() -> None:
    def key(name: str, kind: type = sa.BigInteger) -> sa.Column[int]:
        return sa.Column(name, kind(), primary_key=True, autoincrement=False)

    def filled(name: str, kind: type, default: Any = "0") -> sa.Column[int]:
        return sa.Column(name, kind(), nullable=False, server_default=default)

    op.create_table("role_holders", key("guild_id"), key("user_id"), key("role_id"))
    op.create_table(
        "beaten",
        *(key("user_id"), key("guild_id"), key("week", sa.Integer)),
        *(key("opponent"), key("game_id")),
    )
    added: list[tuple[str, sa.Column[Any]]] = [
        ("servers", sa.Column("salt_week", sa.Integer())),
        ("servers", sa.Column("salt", sa.LargeBinary())),
        ("servers", sa.Column("role_set_by", sa.BigInteger())),
        ("games", filled("voided", sa.Boolean, sa.false())),
        ("seats", filled("cleared", sa.Boolean, sa.false())),
        ("results", sa.Column("turns", sa.Integer())),
        ("results", filled("points", sa.Integer)),
        ("standings", filled("points", sa.Integer)),
        ("standings", filled("share", sa.Double)),
    ]
    for table, column in added:
        op.add_column(table, column)


def _score_week(connection: sa.Connection, guild: int, week: int) -> int:
    """Returns the number of wins. An opponent who was erased before now gives no point."""
    salt, met, totals = secrets.token_bytes(16), Counter[tuple[int, int]](), Counter[Any]()
    asked = {"guild": guild, "start": week * _DAY, "end": (week + 7) * _DAY, "at": -1.0, "game": 0}
    here, wins = {"guild": guild, "week": week}, 0
    while rows := connection.execute(_A_WEEK, asked).all():
        games = [list(rows) for _, rows in groupby(rows, lambda row: row.game_id)]
        beat, won = [], []
        for game in games[:-1] or games:  # The last may have been cut in two.
            asked |= {"at": game[0].ended_at, "game": game[0].game_id}
            for winner in (row for row in game if row.won):
                this = {"user": winner.user_id, "game": winner.game_id}
                pairs = [(winner.user_id, row.user_id) for row in game if not row.won]
                met.update(pairs)
                points = sum(met[pair] <= _CAP for pair in pairs)
                beat += [here | this | {"opponent": _opponent(salt, loser)} for _, loser in pairs]
                won.append(this | {"points": points, "turns": _turns(winner.events)})
                for period in _periods(int(winner.ended_at // _DAY), winner.season):
                    totals[period, winner.user_id] += points
        _write(connection, _BEAT, beat)
        _write(connection, _WON, won)
        wins += len(won)
    sums = [here | {"period": p, "user": user, "points": n} for (p, user), n in totals.items()]
    _write(connection, _TOTAL, sums)
    if wins and (ends := (week + 7) * _DAY) > time.time():
        connection.execute(_SALT, here | {"salt": salt})
        _write(connection, _OWE, [here | {"kind": k, "at": ends + 60.0} for k in ("week", "role")])
    return wins


def _write(connection: sa.Connection, statement: sa.TextClause, rows: list[Any]) -> None:
    if rows:
        connection.execute(statement, rows)


def _opponent(salt: bytes, user_id: int) -> int:
    digest = hashlib.blake2b(str(user_id).encode(), key=salt, digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _turns(events: bytes | None) -> int | None:
    with suppress(ValueError, TypeError, LookupError):
        won = json.loads(events or b"")[-1]
        return None if won["forfeit"] else int(won["turns"])
    return None


@cache
def _periods(day: int, season: int) -> tuple[str, ...]:
    date = datetime.fromtimestamp(day * _DAY, UTC)
    year, week, _ = date.isocalendar()
    return f"{year}-W{week:02}", f"{date:%Y-%m}", f"season-{season}", "all"
