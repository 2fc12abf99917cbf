"""A foreseen failure is one plain message and exit code 1, with no traceback."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import NoReturn

import typer


def fail(message: object) -> NoReturn:
    typer.echo(str(message), err=True)
    raise typer.Exit(1)


@contextmanager
def plainly(*kinds: type[Exception]) -> Iterator[None]:
    try:
        yield
    except kinds as error:
        fail(error)


@contextmanager
def foreseen() -> Iterator[None]:
    """What goes wrong with the settings or the database."""
    from bot.operating.environment import SettingsError
    from storage.db.address import StorageError

    with plainly(SettingsError, StorageError):
        yield


def read_at_most(path: Path, limit: int) -> bytes:
    """Reads one byte more than `limit`, so that the caller can tell that a file is too large."""
    try:
        with path.open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        fail(f"Cannot read {path}: {error.strerror}.")
