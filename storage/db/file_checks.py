"""What can be wrong with a SQLite database's files. Nothing here changes the database."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from storage.db import stop_note
from storage.db.address import StorageError

RESTORE = "Go back to a backup with `snakes restore FILE`."
_FULL_BELOW = 2**20
# Byte 18 of a database is 2 if it uses a write-ahead log, as ours always does. A backup has 1.
_MODE_BYTE, _WITHOUT_LOG = 18, b"\x01"


def log_of(path: Path) -> Path:
    return Path(f"{path}-wal")


def is_backup(file: BinaryIO) -> bool:
    file.seek(_MODE_BYTE)
    return file.read(1) == _WITHOUT_LOG


def why_unwritable(path: Path) -> str | None:
    folder = next(parent for parent in path.parents if parent.exists())
    if not folder.is_dir():
        return f"{path} cannot be written, because {folder} is not a folder."
    for part in (folder, path, log_of(path), Path(f"{path}-shm")):
        if not os.access(part, os.W_OK) and os.access(part, os.F_OK):
            return f"{part} cannot be written. Check its owner, and whether it is read-only."
    disk = shutil.disk_usage(folder)
    # Some file systems do not know their size, and report 0 for everything.
    if disk.total and disk.free < _FULL_BELOW:
        return f"The disk of {folder} is full. Make room."
    return None


def require_sound(path: Path) -> None:
    """Raise `StorageError` unless the database is whole and writable, or can be created.

    Call it before this process connects: closing a file drops the process's locks on it.
    """
    try:
        if why := stop_note.read(path) or why_unwritable(path) or _why_damaged(path):
            raise StorageError(why)
    except OSError as error:
        raise StorageError(f"Cannot read {error.filename or path}: {error.strerror}.") from None


def _why_damaged(path: Path) -> str | None:
    log = log_of(path)
    has_log = log.exists() and log.stat().st_size > 0
    if not path.exists() or not path.stat().st_size:
        return f"{path} is gone or empty, but its log {log} is left. {RESTORE}" if has_log else None
    with path.open("rb") as file:
        # SQLite would apply the log to the backup without a word, and so mix two databases.
        if is_backup(file) and has_log:
            return (
                f"A backup was copied over {path}, and {log} belongs to the database that it "
                f"replaced. Together they would be damaged. {RESTORE}"
            )
    try:
        # Read-only, because closing any other connection would merge the log into the file.
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as connection:
            (verdict,) = connection.execute("PRAGMA quick_check(1)").fetchone()
    except sqlite3.OperationalError as error:
        return f"Cannot use the database {path}: {error}"
    except sqlite3.DatabaseError as error:
        verdict = str(error)
    if verdict != "ok":
        return f"{path} is damaged ({' '.join(verdict.split())}). {RESTORE}"
    return None
