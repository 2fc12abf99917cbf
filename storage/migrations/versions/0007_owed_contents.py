"""What an owed log entry or shared run is to say, and when it is given up."""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.add_column("news", sa.Column("channel_id", sa.BigInteger()))
    op.add_column("news", sa.Column("user_id", sa.BigInteger()))
    op.add_column("news", sa.Column("target_id", sa.BigInteger()))
    op.add_column("news", sa.Column("reason", sa.Text()))
    op.add_column("news", sa.Column("details", sa.LargeBinary()))
    op.add_column("news", sa.Column("expires_at", sa.Double()))
