"""Tells that a SQLite file needs no migration, without the 10 MB of loading Alembic."""

from pathlib import Path

import sqlalchemy as sa

from storage.db.database import Database

_VERSIONS = Path(__file__).parents[1] / "migrations" / "versions"


async def is_surely_newest(database: Database) -> bool:
    """Anything doubtful is left to `migrate`, which can explain it."""
    if not (database.address.path and database.address.path.is_file()):
        return False
    try:
        rows = await database.rows(sa.text("SELECT version_num FROM alembic_version"))
    except (sa.exc.SQLAlchemyError, OSError):
        return False
    newest = max(script.name.partition("_")[0] for script in _VERSIONS.glob("[0-9]*.py"))
    return [row.version_num for row in rows] == [newest]
