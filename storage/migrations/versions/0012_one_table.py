"""Points from runs, when each total was reached, and each member's latest daily streak.

No total changes: runs that were finished before now earn no points.
"""

from collections import defaultdict
from datetime import date, timedelta
from functools import cache
from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

_SCORERS = sa.text(
    "SELECT user_id, guild_id, day, season, max(ended_at) FROM results WHERE points > 0 "
    "AND user_id BETWEEN :first AND :last GROUP BY user_id, guild_id, day, season"
)
_REACHED = sa.text(
    "UPDATE standings SET reached_at = :at "
    "WHERE guild_id = :guild AND period = :period AND user_id = :user"
)
_EXCUSED = sa.text("SELECT guild_id, day FROM races WHERE day IS NOT NULL AND (voided OR restored)")
_FINISHES = sa.text(
    "SELECT user_id, guild_id, day FROM runs JOIN races ON races.id = runs.race_id "
    "WHERE user_id BETWEEN :first AND :last AND day IS NOT NULL AND state = 'finished' "
    "AND NOT (cleared OR voided OR restored) ORDER BY day"
)
_STREAK = sa.text("INSERT INTO daily_streaks VALUES (:guild, :user, :days, :day)")
_MEMBERS_AT_ONCE = 500


def upgrade() -> None:
    op.create_table(
        "run_points",
        _key("race_id"),
        _key("user_id"),
        sa.Column("guild_id", sa.BigInteger(), nullable=False),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("season", "day", "points")),
        sa.Column("ended_at", sa.Double(), nullable=False),
    )
    op.create_index("run_points_by_user", "run_points", ["user_id", "guild_id"])
    op.create_table(
        "daily_streaks",
        _key("guild_id"),
        _key("user_id"),
        *(sa.Column(name, sa.Integer(), nullable=False) for name in ("days", "last_day")),
    )
    op.create_index("daily_streaks_by_user", "daily_streaks", ["user_id"])
    op.create_index("daily_streaks_by_day", "daily_streaks", ["guild_id", "last_day"])
    op.add_column(
        "standings", sa.Column("reached_at", sa.Double(), nullable=False, server_default="0")
    )
    op.drop_index("standings_by_points", "standings")
    note_when_totals_were_reached()
    order: list[Any] = ["points", "share", sa.text("reached_at DESC"), "user_id"]
    op.create_index("standings_by_points", "standings", ["guild_id", "period", *order])
    count_streaks()


def _key(name: str) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger(), primary_key=True, autoincrement=False)


def note_when_totals_were_reached() -> None:
    connection = op.get_bind()
    for members in _batches("results"):
        reached = defaultdict[tuple[int, int, str], float](float)
        for user, guild, day, season, at in connection.execute(_SCORERS, members):
            for period in _periods(day, season):
                reached[user, guild, period] = max(reached[user, guild, period], at)
        rows = [
            {"user": user, "guild": guild, "period": period, "at": at}
            for (user, guild, period), at in reached.items()
        ]
        if rows:
            connection.execute(_REACHED, rows)


def count_streaks() -> None:
    connection = op.get_bind()
    excused = {tuple(row) for row in connection.execute(_EXCUSED)}
    for members in _batches("runs"):
        latest: dict[tuple[int, int], dict[str, int]] = {}
        for user, guild, day in connection.execute(_FINISHES, members):
            before = latest.get((user, guild), {"days": 0, "day": day})
            is_broken = any(
                (guild, missed) not in excused and (guild, missed + 1) not in excused
                for missed in range(before["day"] + 1, day - 1)
            )
            days = 1 if is_broken else before["days"] + 1
            latest[user, guild] = {"user": user, "guild": guild, "days": days, "day": day}
        if latest:
            connection.execute(_STREAK, list(latest.values()))


def _batches(table: str) -> list[dict[str, int]]:
    """Ranges of user ids, so that a large database is never all in memory."""
    query = sa.text(f"SELECT DISTINCT user_id FROM {table} WHERE user_id > 0 ORDER BY user_id")
    users = op.get_bind().scalars(query).all()
    return [
        {"first": users[start], "last": users[min(start + _MEMBERS_AT_ONCE, len(users)) - 1]}
        for start in range(0, len(users), _MEMBERS_AT_ONCE)
    ]


@cache
def _periods(day: int, season: int) -> tuple[str, ...]:
    then = date(1970, 1, 1) + timedelta(days=day)
    year, week, _ = then.isocalendar()
    return f"{year}-W{week:02}", f"{then:%Y-%m}", f"season-{season}", "all"
