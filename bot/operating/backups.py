"""Takes the day's backup while the bot runs. A backup that fails never stops the bot."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from bot.operating.settings import Settings
from storage.admin.daily_backups import DailyBackups
from storage.db.address import StorageError

log = logging.getLogger(__name__)

_LOOK_EVERY = 3600


def daily_backups(settings: Settings) -> DailyBackups | None:
    """None if none are wanted. Raises `StorageError` if they are wanted and cannot be taken."""
    database, folder = settings.address.path, settings.backup_folder
    if not database and isinstance(settings.backup_dir, Path):
        raise StorageError(
            "BACKUP_DIR is for SQLite, so no backups are taken. For PostgreSQL, use pg_dump or "
            "your provider's backups, and leave BACKUP_DIR empty."
        )
    return DailyBackups(database, folder, settings.backup_keep) if database and folder else None


def require_not_gone(settings: Settings) -> None:
    """A database that is missing but has backups was lost. Starting empty would hide that."""
    database = settings.address.path
    if not database or database.exists() or not (backups := daily_backups(settings)):
        return
    with suppress(OSError):
        if taken := backups.taken():
            raise StorageError(
                f"{database} is gone. Go back to its newest backup with `snakes restore "
                f"{taken[-1]}` or, to start with no games, create {database} as an empty file."
            )


async def back_up_daily(settings: Settings, now: Callable[[], float]) -> None:
    try:
        backups = daily_backups(settings)
    except StorageError as error:
        log.warning("%s", error)
        return
    while backups:
        today = datetime.fromtimestamp(now(), UTC).date()
        try:
            # It reads on a connection of its own, which SQLite's writer does not wait for.
            if file := await asyncio.to_thread(backups.take, today):
                log.info("Backed up to %s", file)
        except Exception as error:
            unforeseen = not isinstance(error, StorageError)
            log.error(
                "The daily backup failed, and is tried again in an hour: %s",
                error,
                exc_info=unforeseen,
            )
        await asyncio.sleep(_LOOK_EVERY)
