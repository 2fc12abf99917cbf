"""Each result's day, game nights, past champions, and whether the bot has said hello."""

import sqlalchemy as sa
from alembic import op

revision = "0011"
down_revision = "0010"


def upgrade() -> None:
    # Until now every server's days were in UTC.
    is_sqlite = op.get_bind().dialect.name == "sqlite"
    day = "CAST(ended_at / 86400 AS INTEGER)" if is_sqlite else "floor(ended_at / 86400)"
    op.add_column("results", sa.Column("day", sa.Integer(), nullable=False, server_default="0"))
    op.execute(f"UPDATE results SET day = {day}")
    op.add_column("races", sa.Column("result_day", sa.Integer()))
    op.execute(f"UPDATE races SET result_day = {day}")
    op.execute("UPDATE races SET closes_at = (day + 1) * 86400.0 WHERE day IS NOT NULL")

    op.add_column("races", sa.Column("night", sa.Integer()))
    op.add_column("races", sa.Column("title", sa.Text()))
    op.create_index("races_one_a_night", "races", ["guild_id", "night"], unique=True)
    op.add_column(
        "servers", sa.Column("greeted", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.execute("UPDATE servers SET greeted = true")
    op.create_table(
        "champions",
        sa.Column("guild_id", sa.BigInteger(), primary_key=True, autoincrement=False),
        sa.Column("kind", sa.Text(), primary_key=True),
        sa.Column("subject", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("user_id", sa.BigInteger(), nullable=False),
        sa.Column("points", sa.Integer(), nullable=False),
    )
    op.create_index("champions_by_user", "champions", ["user_id"])
