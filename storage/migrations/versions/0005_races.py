"""Races, their runs, and the posts that the bot owes."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def _columns(kind: type, names: str, nullable: bool = False) -> list[sa.Column[object]]:
    return [sa.Column(n, kind(), nullable=nullable, autoincrement=False) for n in names.split()]


def _flags(names: str) -> list[sa.Column[bool]]:
    return [
        sa.Column(n, sa.Boolean(), nullable=False, server_default=sa.false()) for n in names.split()
    ]


def upgrade() -> None:
    op.create_table(
        "races",
        *_columns(sa.BigInteger, "id guild_id channel_id"),
        *_columns(sa.BigInteger, "parent_id host_id paused_by card_id", nullable=True),
        *_columns(sa.Integer, "number entered"),
        *_columns(sa.Integer, "day season winner", nullable=True),
        *_columns(sa.Double, "par closes_at saved_at"),
        *_columns(sa.Double, "paused_at ended_at", nullable=True),
        *_columns(sa.Text, "board_name seed"),
        *_columns(sa.Text, "host_name paused_by_name pause_reason", nullable=True),
        *_columns(sa.Boolean, "private", nullable=True),
        *_flags("final holds stopped unranked counted voided"),
        *_columns(sa.LargeBinary, "course"),
        sa.PrimaryKeyConstraint("id"),
    )
    live = sa.text("ended_at IS NULL AND day IS NULL")
    op.create_index(
        "races_one_live",
        "races",
        ["channel_id"],
        unique=True,
        sqlite_where=live,
        postgresql_where=live,
    )
    op.create_index("races_one_a_day", "races", ["guild_id", "day"], unique=True)
    op.create_index("races_by_number", "races", ["guild_id", "number"], unique=True)
    op.create_index("races_by_channel", "races", ["channel_id", "number"])
    op.create_table(
        "runs",
        *_columns(sa.BigInteger, "race_id start_id"),
        *_columns(sa.BigInteger, "user_id", nullable=True),
        *_columns(sa.Integer, "number square turns"),
        *_columns(sa.Double, "turns_lost saved_at"),
        *_columns(sa.Text, "state"),
        *_flags("shared finalist champion cleared"),
        *_columns(sa.LargeBinary, "play"),
        sa.PrimaryKeyConstraint("race_id", "number"),
    )
    op.create_index("runs_one_each", "runs", ["user_id", "race_id"], unique=True)
    op.create_table(
        "news",
        *_columns(sa.BigInteger, "guild_id subject"),
        *_columns(sa.Text, "kind"),
        *_columns(sa.Double, "due_at"),
        *_columns(sa.Double, "first_tried_at", nullable=True),
        sa.PrimaryKeyConstraint("guild_id", "kind", "subject"),
    )
