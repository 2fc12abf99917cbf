"""Why a race does not count, and which moderator took a runner out."""

import sqlalchemy as sa
from alembic import op

revision = "0009"
down_revision = "0008"


def upgrade() -> None:
    for name in ("too_short", "restored"):
        op.add_column(
            "races", sa.Column(name, sa.Boolean(), nullable=False, server_default=sa.false())
        )
    op.add_column("runs", sa.Column("taken_out_by", sa.BigInteger()))
