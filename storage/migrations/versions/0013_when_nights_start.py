"""When each game night was due to start, so that it can be closed six hours later."""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column("races", sa.Column("starts_at", sa.Double()))
    # A night's id is a Discord id, which holds the milliseconds from 2015 to its opening.
    op.execute(
        "UPDATE races SET starts_at = (id >> 22) / 1000 + 1420070400 WHERE title IS NOT NULL"
    )
