"""One backup for each day. The files themselves say which days are done, so no state is kept."""

import hashlib
import os
import re
import shutil
from datetime import date
from pathlib import Path

from storage.db import stop_note
from storage.db.address import StorageError
from storage.db.file_copy import back_up_whole

# A backup must not fill the disk that moves are saved on.
_SPARE_ROOM = 20 * 2**20


class DailyBackups:
    def __init__(self, database: Path, folder: Path, keep: int) -> None:
        self.folder = folder
        self._database = database
        self._keep = keep
        # The name includes a hash of the database's path. So we never delete a file that a person
        # named, or a backup of another database in the same folder.
        mark = hashlib.sha256(os.fsencode(database)).hexdigest()[:6]
        self._prefix = f"{database.stem}-daily-{mark}-"

    def taken(self) -> list[Path]:
        """Oldest first."""
        return self._own(r"\.db")

    def take(self, today: date) -> Path | None:
        """Make today's backup, and return it, or None if it exists already.

        Old backups are deleted only once today's exists.
        """
        # A copy of a spoilt database must not push a good backup out.
        if why := stop_note.read(self._database):
            raise StorageError(why)
        target = self.folder / f"{self._prefix}{today}.db"
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for cut_short in self._own(r"\.db\.part(-journal|-wal|-shm)?"):
                cut_short.unlink()
            if due := target not in self.taken():
                self._require_room()
                back_up_whole(self._database, target)
            # Backups dated after today come from a wrong clock. They are not counted, so they
            # cannot push real ones out.
            earlier = [file for file in reversed(self.taken()) if file < target]
            for old in earlier[self._keep - 1 :]:
                # A database never shrinks. A backup larger than today's therefore holds data that
                # has since been lost, and it is kept.
                if old.stat().st_size <= target.stat().st_size:
                    old.unlink()
        except FileExistsError:
            raise StorageError(f"{self.folder} is not a folder.") from None
        except OSError as error:
            place = error.filename or self.folder
            raise StorageError(f"Cannot write {place}: {error.strerror}.") from None
        return target if due else None

    def _own(self, ending: str) -> list[Path]:
        name = re.compile(re.escape(self._prefix) + r"\d{4}-\d\d-\d\d" + ending)
        files = self.folder.iterdir() if self.folder.is_dir() else ()
        return sorted(file for file in files if name.fullmatch(file.name) and file.is_file())

    def _require_room(self) -> None:
        parts = (self._database, Path(f"{self._database}-wal"))
        needed = sum(part.stat().st_size for part in parts if part.exists()) + _SPARE_ROOM
        if shutil.disk_usage(self.folder).free < needed:
            raise StorageError(
                f"The disk of {self.folder} has under {needed >> 20} MB free. Make room."
            )
