"""Keeps `Database.unusable` true, so that no move is shown that would be kept nowhere.

Lost files are noticed before each read or transaction, and a failure of the disk by the query that
meets it. `look` notices the same on an idle bot, and lifts the mark once its cause has passed.
"""

import asyncio
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager

import sqlalchemy as sa

from storage.db import stop_note
from storage.db.database import PATIENCE, Database
from storage.db.file_checks import RESTORE, why_unwritable
from storage.db.notes import Notes
from storage.db.open_files import OpenFiles
from storage.errors import Busy

log = logging.getLogger(__name__)

_DAMAGED = {sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB}
_UNWRITABLE = {
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_READONLY,
    sqlite3.SQLITE_CANTOPEN,
}
# PostgreSQL's codes for a read-only transaction, a full disk and a failing disk.
_UNWRITABLE_STATES = {"25006", "53100", "58030"}
# How its codes begin for a broken connection, a lack of room, a shutdown, and each time limit.
_AWAY_STATES = ("08", "53", "57", "55P03", "25P03")
# More than a move writes, so that room for the trial means room for a move.
_TRIAL = "x" * 2**16


class Watch:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._path = database.address.path
        self._files: OpenFiles | None = None
        self._damaged = False

    @contextmanager
    def guarding(self) -> Iterator[None]:
        if self._path:
            self._files = OpenFiles(self._path)
        before, self._database.guard = self._database.guard, self._guard
        try:
            yield
        finally:
            self._database.guard = before
            if self._files:
                with closing(self._files):
                    self._is_lost()  # The last chance to leave a note for the next start.

    async def look(self) -> None:
        if self._is_lost():
            return
        if self._path and (why := why_unwritable(self._path)):
            self._mark(why)
        elif self._database.unusable and await self._can_write() and not self._is_lost():
            if self._path:
                stop_note.remove(self._path)
            else:
                # Connections to PostgreSQL that were opened read-only would stay so.
                await self._database.close()
            self._database.unusable = None
            log.info("The database can be written again, and play goes on")

    async def trouble(self) -> str | None:
        """Why moves cannot be saved, if they cannot. Raises if the database does not answer."""
        if not self._is_lost() and not self._database.unusable:
            if self._path:
                await Notes(self._database).get("health")
            else:
                return await why_read_only(self._database)
        return self._database.unusable

    @contextmanager
    def _guard(self) -> Iterator[None]:
        # Reads are refused too: a new connection would put an empty database in the lost one's
        # place.
        if self._is_lost():
            raise Busy(self._database.unusable)
        try:
            yield
        except sa.exc.DBAPIError as error:
            self._note_failure(error.orig)
            raise

    def _note_failure(self, error: BaseException | None) -> None:
        address = self._database.address
        code = _sqlite_code(error)
        detail = " ".join(str(error).split())
        if code in _DAMAGED:
            self._damaged = True
            self._mark_lost(f"{address} is damaged ({detail}).")
        elif code in _UNWRITABLE or getattr(error, "sqlstate", None) in _UNWRITABLE_STATES:
            why = self._path and why_unwritable(self._path)
            self._mark(why or f"{address} cannot be written: {detail}.")

    def _is_lost(self) -> bool:
        if self._damaged:
            return True
        try:
            happened = self._files and self._files.what_happened()
        except OSError as error:
            self._mark(f"Cannot read {self._path}: {error.strerror}.")
            return True
        if happened:
            self._mark_lost(f"{happened} while the bot ran.")
        return bool(happened)

    def _mark_lost(self, cause: str) -> None:
        if self._mark(why := f"{cause} {RESTORE}") and self._path:
            stop_note.write(self._path, why)

    def _mark(self, why: str) -> bool:
        """Returns whether this is news."""
        if news := why != self._database.unusable:
            self._database.unusable = why
            log.error("Moves are refused, because they could not be kept. %s", why)
        return news

    async def _can_write(self) -> bool:
        # On connections of its own, because the bot's are refusing every write.
        trial = Database(self._database.address)
        try:
            async with asyncio.timeout(2 * PATIENCE):
                for value in (_TRIAL, ""):
                    await Notes(trial).put("health", value)
        except (sa.exc.DBAPIError, TimeoutError):
            return False
        finally:
            await trial.close()
        return True


def is_outage(error: BaseException | None) -> bool:
    """Whether the database is away, full or too slow, as opposed to a fault in what was asked."""
    if not isinstance(error, sa.exc.DBAPIError):
        return isinstance(error, Busy | sa.exc.TimeoutError)
    if code := _sqlite_code(error.orig):
        return code in {sqlite3.SQLITE_BUSY, *_UNWRITABLE, *_DAMAGED}
    if state := getattr(error.orig, "sqlstate", None):
        return state in _UNWRITABLE_STATES or state.startswith(_AWAY_STATES)
    return isinstance(error, sa.exc.OperationalError)  # With no code, the server did not answer.


def _sqlite_code(error: BaseException | None) -> int:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF  # The other bits only add detail.


async def why_read_only(postgres: Database) -> str | None:
    ((setting,),) = await postgres.rows(sa.text("SHOW transaction_read_only"))
    if setting == "on":
        return f"{postgres.address} is read-only. It may be a replica, or over its quota."
    return None
