"""Runs part of a migration again, on a database that is already up to date."""

import importlib

from alembic.operations import Operations
from alembic.runtime.migration import MigrationContext


def migration(name):
    return importlib.import_module(f"storage.migrations.versions.{name}")


async def rerun(store, step):
    def run(connection):
        with Operations.context(MigrationContext.configure(connection)):
            step()

    async with store.database.write() as connection:
        await connection.run_sync(run)
