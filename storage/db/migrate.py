"""Brings a database up to date: all of it or none of it, and on SQLite after a backup."""

import asyncio
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from storage.db.address import Address, StorageError
from storage.db.database import Database
from storage.db.file_copy import back_up_whole
from storage.db.time_limits import UNHURRIED, allow

log = logging.getLogger(__name__)

MIGRATIONS = Path(__file__).parents[1] / "migrations"
_ADVISORY_LOCK = 0x534E414B4553


@contextmanager
def explaining(address: Address) -> Iterator[None]:
    """Turn whatever a driver raises into one plain message."""
    try:
        yield
    except StorageError:
        raise
    except Exception as error:
        cause = getattr(error, "orig", error)
        detail = " ".join(str(cause).split()) or type(cause).__name__
        raise StorageError(f"Cannot use the database {address}: {detail}") from error


async def is_current(database: Database, scripts: Path = MIGRATIONS) -> bool:
    """Raises `StorageError` for a database from a newer release."""
    with explaining(database.address):
        async with database.read() as connection:
            revision = await connection.run_sync(_revision, scripts)
    return revision == ScriptDirectory(scripts).get_current_head()


async def migrate(database: Database, scripts: Path = MIGRATIONS) -> None:
    path = database.address.path
    with explaining(database.address):
        if path:
            path.parent.mkdir(parents=True, exist_ok=True)
        if await is_current(database, scripts):
            return
        async with database.write() as connection:
            await allow(connection, UNHURRIED)
            # SQLite's driver does not open a transaction for schema changes, so open one here.
            # On PostgreSQL, take a lock, because other processes may be starting at this moment.
            await connection.exec_driver_sql(
                "BEGIN IMMEDIATE" if path else f"SELECT pg_advisory_xact_lock({_ADVISORY_LOCK})"
            )
            revision = await connection.run_sync(_revision, scripts)
            if path and revision:
                names = (Path(f"{path}.{revision}-{n}.bak") for n in count(1))
                backup = next(name for name in names if not name.exists())
                await asyncio.to_thread(back_up_whole, path, backup)
                log.info("Backed up to %s before migrating", backup)
            await connection.run_sync(_upgrade, scripts)
        if revision is None:
            log.info("Started a new, empty database: %s", database.address)


def _revision(connection: sa.Connection, scripts: Path) -> str | None:
    revision = MigrationContext.configure(connection).get_current_revision()
    known = {script.revision for script in ScriptDirectory(scripts).walk_revisions()}
    if revision is not None and revision not in known:
        raise StorageError(
            f"The database comes from a newer release (schema {revision}). "
            "Upgrade the bot, or restore a backup made before the upgrade."
        )
    return revision


def _upgrade(connection: sa.Connection, scripts: Path) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    command.upgrade(config, "head")
