"""What was at stake in each run's picks. Runs from before have none, and are no part of a skill."""

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.add_column("runs", sa.Column("stakes", sa.Double()))
