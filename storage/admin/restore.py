"""Puts a backup in the place of a SQLite database. The backup is only read, and nothing is lost."""

import os
import shutil
import sqlite3
import sys
from contextlib import closing, suppress
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

from alembic.script import ScriptDirectory

from storage.admin.after_restore import Held, holders_in, leave_note
from storage.db.address import Address, StorageError
from storage.db.lock import sole_user
from storage.db.migrate import MIGRATIONS

# SQLite applies a WAL or journal file to whichever database has the matching name, so a database
# and those files must move together.
_PARTS = ("-wal", "-journal", "")
_IN_EVERY_RELEASE = {"alembic_version", "servers", "games", "moves"}


def restore(backup: Path, database: Path) -> list[Path]:
    """Returns the files that now hold what was replaced."""
    try:
        if not backup.is_file():
            raise StorageError(f"There is no file at {backup}.")
        if database.exists() and backup.samefile(database):
            raise StorageError(f"{backup} is the database itself. Name a backup of it.")
        new_folders = [folder for folder in database.parents if not folder.exists()]
        with (
            sole_user(Address.of_file(database)),
            TemporaryDirectory(prefix="restoring-", dir=database.parent) as folder,
        ):
            copy = Path(folder, "copy.db")
            for source, target in _parts(backup.resolve(), copy):
                shutil.copyfile(source, target)
            _check(copy, backup)
            leave_note(copy, _holders(database))
            _hand_over(copy, database, new_folders)
            return _swap(copy, database)
    except OSError as error:
        raise StorageError(
            f"Nothing was restored. {error.filename or database}: {error.strerror}."
        ) from None


def _parts(source: Path, target: Path) -> list[tuple[Path, Path]]:
    pairs = [(Path(f"{source}{part}"), Path(f"{target}{part}")) for part in _PARTS]
    return [pair for pair in pairs if pair[0].exists()]


def _holders(database: Path) -> list[Held]:
    """Read from a copy, as opening the old database could change it or its logs. A full or failing
    disk must not stop the restore."""
    with suppress(OSError), TemporaryDirectory(prefix="restoring-", dir=database.parent) as folder:
        for source, target in _parts(database, old := Path(folder, "old.db")):
            shutil.copyfile(source, target)
        return holders_in(old)
    return []


def _check(copy: Path, backup: Path) -> None:
    """Refuse a backup that is damaged, is not this bot's, or comes from a newer release.

    Opening the copy also merges its WAL file into it.
    """
    try:
        with closing(sqlite3.connect(copy)) as connection:
            connection.execute("PRAGMA journal_mode=DELETE")
            (verdict,) = connection.execute("PRAGMA integrity_check(1)").fetchone()
            if verdict != "ok":
                raise sqlite3.DatabaseError(" ".join(verdict.split()))
            tables = {name for (name,) in connection.execute("SELECT name FROM sqlite_master")}
            if not tables >= _IN_EVERY_RELEASE:
                raise StorageError(f"{backup} is not a backup of this bot. Nothing was restored.")
            (revision,) = connection.execute(
                "SELECT max(version_num) FROM alembic_version"
            ).fetchone()
    except sqlite3.Error as error:
        raise StorageError(f"{backup} cannot be used ({error}). Nothing was restored.") from None
    if revision is None:
        raise StorageError(f"{backup} is not a backup of this bot. Nothing was restored.")
    if revision not in {each.revision for each in ScriptDirectory(MIGRATIONS).walk_revisions()}:
        raise StorageError(
            f"{backup} comes from a newer release (schema {revision}). Upgrade the bot first."
        )


def _hand_over(copy: Path, database: Path, new_folders: list[Path]) -> None:
    """Flush the copy to disk, and set its permissions.

    If root is restoring, the new files go to the database's owner, so that the bot can open them.
    """
    with copy.open("r+b") as file:
        os.fsync(file.fileno())
    copy.chmod(0o600)
    if database.exists():
        shutil.copymode(database, copy)
    if sys.platform != "win32" and os.geteuid() == 0:
        owner = (database if database.exists() else database.parents[len(new_folders)]).stat()
        for made in filter(Path.exists, (copy, Path(f"{database}.lock"), *new_folders)):
            os.chown(made, owner.st_uid, owner.st_gid, follow_symlinks=False)


def _swap(copy: Path, database: Path) -> list[Path]:
    """The old files are moved, not backed up, as they may be too damaged to read."""
    names = (Path(f"{database}.replaced-{number}") for number in count(1))
    kept = next(name for name in names if not _parts(name, name))
    moved = []
    try:
        Path(f"{database}-shm").unlink(missing_ok=True)
        for old, new in _parts(database, kept):
            moved.append((old.rename(new), old))
        copy.rename(database)
    except BaseException:
        for new, old in moved:
            new.rename(old)
        raise
    return sorted(new for new, _ in moved)
