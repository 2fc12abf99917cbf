"""Bans that end, who paused a game and why, and whether its thread is private."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("bans", sa.Column("until", sa.Double()))
    op.add_column("games", sa.Column("private", sa.Boolean()))
    op.add_column("games", sa.Column("paused_by", sa.BigInteger()))
    op.add_column("games", sa.Column("paused_by_name", sa.Text()))
    op.add_column("games", sa.Column("pause_reason", sa.Text()))
