"""Indexes that let an erasure find a person's races without reading every race."""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    for column in ("host_id", "paused_by"):
        named = sa.text(f"{column} IS NOT NULL")
        op.create_index(
            f"races_by_{column}", "races", [column], sqlite_where=named, postgresql_where=named
        )
