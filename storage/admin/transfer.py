"""Moves everything from SQLite to PostgreSQL in one transaction, checked before it commits."""

import hashlib
from collections.abc import AsyncIterator, Sequence
from typing import Any

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection

from storage.db.address import Address, StorageError
from storage.db.database import Database
from storage.db.lock import sole_user
from storage.db.migrate import explaining, migrate
from storage.db.time_limits import UNHURRIED
from storage.schema import metadata

_BATCH = 2000


async def copy_database(source: Address, target: Address) -> dict[str, int]:
    """Returns how many rows of each table were copied."""
    if source.path is None or target.path is not None:
        raise StorageError("Copy from a sqlite:/// address to a postgresql:// one.")
    if not source.path.is_file():
        raise StorageError(f"There is no database at {source}.")
    old, new = Database(source), Database(target, UNHURRIED)
    try:
        with sole_user(source):
            await migrate(old)
            await migrate(new)
            with explaining(target):
                async with old.read() as reader, new.write() as writer:
                    await _claim_empty(writer, target)
                    return {t.name: await _copy(t, reader, writer) for t in metadata.sorted_tables}
    finally:
        await old.close()
        await new.close()


async def _claim_empty(writer: AsyncConnection, target: Address) -> None:
    await writer.exec_driver_sql(f"LOCK TABLE {', '.join(metadata.tables)}")
    for table in metadata.sorted_tables:
        if (await writer.execute(table.select().limit(1))).first():
            raise StorageError(
                f"{target} already holds data ({table.name}). Use an empty database."
            )


async def _copy(table: sa.Table, reader: AsyncConnection, writer: AsyncConnection) -> int:
    count = checksum = 0
    async for rows in _batches(table, reader):
        await writer.execute(table.insert(), [row._asdict() for row in rows])
        count += len(rows)
        checksum += _checksum(rows)
    async for rows in _batches(table, writer):
        checksum -= _checksum(rows)
    if checksum:
        raise StorageError(f"The copy of {table.name} differs from its source. Nothing was kept.")
    return count


async def _batches(table: sa.Table, connection: AsyncConnection) -> AsyncIterator[Sequence[Any]]:
    async with connection.stream(table.select()) as result:
        async for rows in result.partitions(_BATCH):
            yield rows


def _checksum(rows: Sequence[Any]) -> int:
    """A sum, because the two databases need not return rows in the same order."""
    return sum(int.from_bytes(hashlib.sha256(repr(tuple(row)).encode()).digest()) for row in rows)
