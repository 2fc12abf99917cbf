"""A file that says how a SQLite database was lost or damaged while the bot ran.

The next start could not tell by itself: a deleted database looks like a first run. So it is
refused while the note is there.
"""

from contextlib import suppress
from pathlib import Path


def write(database: Path, cause: str) -> None:
    for note in _places(database):
        with suppress(OSError):
            note.write_text(f"{database}\n{cause}\n", encoding="utf-8")
            return


def read(database: Path) -> str | None:
    """The cause, and how to go on."""
    for note, cause in _found(database).items():
        return f"{cause} To start without restoring, delete {note}."
    return None


def remove(database: Path) -> None:
    for note in _found(database):
        note.unlink(missing_ok=True)


def _places(database: Path) -> list[Path]:
    """Beside the database or, for when its folder is gone too, beside that folder."""
    return [folder / f"{database.name}.stopped" for folder in database.parents[:2]]


def _found(database: Path) -> dict[Path, str]:
    found = {}
    for note in _places(database):
        with suppress(OSError):
            about, _, cause = note.read_text(encoding="utf-8", errors="replace").partition("\n")
            if about == str(database):
                found[note] = cause.strip()
    return found
