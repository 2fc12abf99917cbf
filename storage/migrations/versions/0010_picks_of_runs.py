"""How many picks each run had, and how many were the best, copied out of its JSON."""

import json

import sqlalchemy as sa
from alembic import op

revision = "0010"
down_revision = "0009"

_COUNTS = ("picks", "best_picks")
_RUNS_AT_ONCE = 1000


def upgrade() -> None:
    for name in _COUNTS:
        op.add_column("runs", sa.Column(name, sa.Integer(), nullable=False, server_default="0"))
    runs = sa.table(
        "runs",
        sa.column("race_id", sa.BigInteger),
        sa.column("play", sa.LargeBinary),
        *(sa.column(name, sa.Integer) for name in ("number", *_COUNTS)),
    )
    key = runs.c["race_id", "number"]
    first = sa.select(*key, runs.c.play).order_by(*key).limit(_RUNS_AT_ONCE)
    fill = runs.update().filter_by(race_id=sa.bindparam("race"), number=sa.bindparam("run"))
    connection, query = op.get_bind(), first
    while rows := connection.execute(query).all():
        connection.execute(
            fill, [{"race": row.race_id, "run": row.number, **_counts(row.play)} for row in rows]
        )
        last = sa.literal(rows[-1].race_id, sa.BigInteger), sa.literal(rows[-1].number)
        query = first.where(sa.tuple_(*key) > sa.tuple_(*last))


def _counts(play: bytes) -> dict[str, int]:
    """A damaged run counts no picks, so that it cannot stop the upgrade."""
    try:
        review = json.loads(play)["review"]
        return {name: int(review[name]) for name in _COUNTS}
    except (ValueError, TypeError, LookupError):
        return dict.fromkeys(_COUNTS, 0)
