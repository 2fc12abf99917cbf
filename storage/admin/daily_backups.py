"""One backup for each day. The folder is the only record, so a restart forgets nothing."""

import hashlib
import os
import re
import shutil
from datetime import date
from pathlib import Path

from storage.db.address import StorageError
from storage.db.file_copy import back_up_whole

# A backup must not fill the disk that moves are saved on.
_SPARE_ROOM = 20 * 2**20


class DailyBackups:
    def __init__(self, database: Path, folder: Path, keep: int) -> None:
        self.folder = folder
        self._database = database
        self._keep = keep
        # No person would choose this name, and nor would another database that shares the folder.
        mark = hashlib.sha256(os.fsencode(database)).hexdigest()[:6]
        self._prefix = f"{database.stem}-daily-{mark}-"

    def taken(self) -> list[Path]:
        """Oldest first."""
        return self._own(r"\.db")

    def take(self, today: date) -> Path | None:
        """Returns the new file, or None if the day has one. Old ones go only once it has."""
        target = self.folder / f"{self._prefix}{today}.db"
        try:
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            for cut_short in self._own(r"\.db\.part(-journal|-wal|-shm)?"):
                cut_short.unlink()
            if due := target not in self.taken():
                self._require_room()
                back_up_whole(self._database, target)
            # Those that a wrong clock dated later must not crowd out the true ones.
            earlier = [file for file in reversed(self.taken()) if file < target]
            for old in earlier[self._keep - 1 :]:
                # A database never shrinks, so a larger backup is of one that has since been lost.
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
