"""A consistent copy of a SQLite database, which may be in use."""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

from storage.db.address import StorageError


def back_up(source: Path, target: Path) -> None:
    if not source.is_file():
        raise StorageError(f"There is no database at {source}.")
    try:
        # Never overwrite a file. Only the owner may read the copy, as it holds live games' seeds.
        os.close(os.open(target, os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o600))
    except FileExistsError:
        raise StorageError(f"{target} already exists. Choose a new name.") from None
    except OSError as error:
        raise StorageError(f"Cannot create {target}: {error.strerror}.") from None
    try:
        _copy(source, target)
    except BaseException:
        target.unlink()
        raise


def back_up_whole(source: Path, target: Path) -> None:
    """Write under a temporary name first, so that a forced exit leaves no half backup."""
    partial = Path(f"{target}.part")
    partial.unlink(missing_ok=True)
    back_up(source, partial)
    partial.rename(target)


def _copy(source: Path, target: Path) -> None:
    try:
        with closing(sqlite3.connect(source)) as live, closing(sqlite3.connect(target)) as copy:
            copy.execute("PRAGMA fullfsync=ON")  # Or macOS leaves it in the drive's cache.
            live.backup(copy)
            copy.execute("PRAGMA journal_mode=DELETE")
            (verdict,) = copy.execute("PRAGMA quick_check").fetchone()
    except sqlite3.Error as error:
        verdict = str(error)
    if verdict != "ok":
        raise StorageError(f"Could not back up {source}: {verdict}.")
