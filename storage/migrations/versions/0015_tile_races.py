"""Tile races, their teams and members, and the record of their rolls, proofs and verdicts."""

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

_LIVE = sa.text("ended_at IS NULL")


def _id(name: str, *, key: bool = False, nullable: bool = False) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, primary_key=key, nullable=nullable, autoincrement=False)


def _count(name: str, *, key: bool = False) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, primary_key=key, nullable=False, autoincrement=False)


def _flag(name: str) -> sa.Column[bool]:
    return sa.Column(name, sa.Boolean, nullable=False, server_default=sa.false())


def upgrade() -> None:
    op.create_table(
        "tile_races",
        _id("id", key=True),
        _id("guild_id"),
        _id("channel_id"),
        _count("number"),
        _id("organiser", nullable=True),
        sa.Column("ended_at", sa.Double),
        sa.Column("state", sa.LargeBinary, nullable=False),
        sa.Column("track", sa.LargeBinary, nullable=False),
        sa.Index(
            "tile_races_one_live",
            "channel_id",
            unique=True,
            sqlite_where=_LIVE,
            postgresql_where=_LIVE,
        ),
        sa.Index("tile_races_by_number", "guild_id", "number", unique=True),
        sa.Index("tile_races_by_organiser", "organiser"),
    )

    op.create_table(
        "tile_teams",
        _id("race_id", key=True),
        _count("number", key=True),
        sa.Column("name", sa.Text),
        _id("player", nullable=True),
        _count("members"),
        sa.Column("gate", sa.Text, nullable=False),
        _count("step"),
        _count("square"),
        sa.Column("arrived_at", sa.Double, nullable=False),
        _count("came_from"),
        sa.Column("came_from_at", sa.Double, nullable=False),
        _flag("was_moved"),
        _count("throws"),
        _count("rerolls"),
        sa.Column("rolled_at", sa.Double),
        sa.Column("proof", sa.Integer),
        sa.Column("submitted_at", sa.Double, nullable=False),
        sa.Column("finished_at", sa.Double),
        _flag("self_judged"),
        sa.Index("tile_teams_by_player", "player"),
    )

    op.create_table(
        "tile_members",
        _id("race_id", key=True),
        _id("user_id", key=True),
        _count("team"),
        _flag("has_left"),
        sa.Index("tile_members_by_user", "user_id"),
    )

    op.create_table(
        "tile_entries",
        _id("race_id", key=True),
        _count("number", key=True),
        _count("team"),
        sa.Column("step", sa.Text, nullable=False),
        sa.Column("at", sa.Double, nullable=False),
        _count("start"),
        _count("end"),
        _id("user_id", nullable=True),
        _id("interaction_id", nullable=True),
        sa.Column("face", sa.Integer),
        sa.Column("task", sa.Text),
        sa.Column("text", sa.Text),
        sa.Column("proof", sa.Integer),
        _flag("own_team"),
        _id("message_id", nullable=True),
        sa.Index("tile_entries_once", "interaction_id", unique=True),
        sa.Index("tile_entries_by_user", "user_id"),
    )
