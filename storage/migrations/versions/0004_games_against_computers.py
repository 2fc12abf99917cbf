"""Counts the games of one person against computers that were played before they were counted.

It also keeps out older releases, which would play a stored game of `choice` without the rule.
"""

import json
from collections import Counter

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_UNCOUNTED = sa.text(
    "SELECT guild_id, summary, seat, user_id FROM games JOIN seats ON seats.game_id = games.id"
    " WHERE phase = 'finished' AND summary IS NOT NULL"
    " AND NOT EXISTS (SELECT 1 FROM results WHERE results.game_id = games.id)"
)
_ADD = sa.text("INSERT INTO luck VALUES (:guild_id, :user_id, :what, :times)")


def upgrade() -> None:
    connection, counts = op.get_bind(), Counter[tuple[int, int, str]]()
    for guild_id, stored, seat, user_id in connection.execute(_UNCOUNTED):
        summary = json.loads(stored)
        played = set(summary["played"])
        # With two people it may have been a ranked game, whose results a moderator removed.
        alone = played - set(summary["computers"]) == {seat}
        if summary["winner"] is not None and alone and len(played) > 1:
            counts[guild_id, user_id, "computer games"] += 1
            counts[guild_id, user_id, "computer wins"] += seat == summary["winner"]
    columns = ("guild_id", "user_id", "what", "times")
    if rows := [dict(zip(columns, (*key, times), strict=True)) for key, times in counts.items()]:
        connection.execute(_ADD, rows)
