"""Notices when the files of an open SQLite database are deleted, replaced or overwritten.

SQLite itself does not: it goes on committing to a file that has no name any more.
"""

import os
import sqlite3
from pathlib import Path

from storage.db.file_checks import is_backup, log_of


class OpenFiles:
    def __init__(self, path: Path) -> None:
        self._path = path
        # SQLite deletes the log when its last connection closes. This one keeps it in place.
        self._connection = sqlite3.connect(path)
        # If it does close last, it moves the log into the database, and must sync as the others do.
        self._connection.execute("PRAGMA fullfsync=ON")
        self._connection.execute("PRAGMA schema_version").fetchall()
        # It stays open, because closing a file drops all of this process's locks on it.
        self._file = path.open("rb", buffering=0)
        self._opened = {part: part.stat() for part in (path, log_of(path))}
        self._largest = 0

    def what_happened(self) -> str | None:
        """None while the files are as they should be. It is quick enough for every query."""
        for part, opened in self._opened.items():
            try:
                if not os.path.samestat(part.stat(), opened):
                    return f"{part} was replaced by another file"
            except (FileNotFoundError, NotADirectoryError):
                return f"{part} was deleted or moved"
        # The bot never makes its database smaller.
        size = os.fstat(self._file.fileno()).st_size
        if size < self._largest or is_backup(self._file):
            return f"{self._path} was overwritten"
        self._largest = size
        return None

    def close(self) -> None:
        self._connection.close()
        self._file.close()
