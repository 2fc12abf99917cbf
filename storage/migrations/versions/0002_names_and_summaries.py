"""Players' names, and a summary of each game, so that lists need not decode its snapshot."""

import json
from contextlib import suppress

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_BATCH = 500


def upgrade() -> None:
    op.create_table(
        "names",
        sa.Column("guild_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("user_id", sa.BigInteger(), autoincrement=False, nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("guild_id", "user_id"),
    )
    op.create_index("names_by_user", "names", ["user_id"])
    op.add_column("games", sa.Column("summary", sa.LargeBinary()))
    games = sa.table(
        "games", sa.column("id", sa.BigInteger), sa.column("snapshot"), sa.column("summary")
    )
    connection, last = op.get_bind(), -1
    batch = sa.select(games.c.id, games.c.snapshot).order_by(games.c.id).limit(_BATCH)
    while rows := connection.execute(batch.where(games.c.id > last)).all():
        connection.execute(
            games.update().where(games.c.id == sa.bindparam("game")),
            [{"game": row.id, "summary": _summary(row.snapshot)} for row in rows],
        )
        last = rows[-1].id


def _summary(snapshot: bytes) -> bytes | None:
    """A damaged snapshot gets none, and is set aside when its channel next opens it."""
    with suppress(ValueError, TypeError, LookupError, RecursionError):
        data = json.loads(snapshot)
        game, seats = data["game"], list(enumerate(data["seats"]))
        at_the_end = [p["id"] for p in game["players"] if p["square"] == game["board"]["size"]]
        summary = {
            "board": game["board"]["name"],
            "seats": len(seats),
            "computers": [number for number, seat in seats if seat["computer"]],
            "played": [number for number, seat in seats if seat["played"]],
            "pause_cause": game["pause_cause"],
            "winner": game["winner"],
            "forfeit": game["winner"] is not None and game["winner"] not in at_the_end,
        }
        return json.dumps(summary).encode()
    return None
