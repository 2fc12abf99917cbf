"""Takes the day's backup while the bot runs. Nothing that goes wrong here stops the bot."""

import asyncio
import logging
from collections.abc import Callable
from datetime import UTC, datetime

from bot.operating.settings import Settings
from storage.admin.daily_backups import DailyBackups
from storage.db.address import StorageError

log = logging.getLogger(__name__)

_LOOK_EVERY = 3600


def daily_backups(settings: Settings) -> DailyBackups:
    assert settings.backup_dir
    if not (database := settings.address.path):
        raise StorageError(
            "BACKUP_DIR is for SQLite, so no backups are taken. For PostgreSQL, use pg_dump or "
            "your provider's backups, and leave BACKUP_DIR empty."
        )
    return DailyBackups(database, settings.backup_dir, settings.backup_keep)


async def back_up_daily(settings: Settings, now: Callable[[], float]) -> None:
    try:
        backups = daily_backups(settings)
    except StorageError as error:
        log.warning("%s", error)
        return
    while True:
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
