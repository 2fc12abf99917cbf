"""No use of PostgreSQL waits for ever, and no lost client keeps a lock.

The server's limits are set in each transaction, because a pooler such as PgBouncer refuses them at
login and may run the next transaction on another connection. They cannot help when the server's
answer never arrives, so a connection that stays silent for longer is cut from this end.
"""

import asyncio
import socket
from contextlib import suppress
from typing import Any, NamedTuple

import sqlalchemy as sa
from sqlalchemy.ext.asyncio import AsyncConnection, AsyncEngine
from sqlalchemy.pool import ConnectionPoolEntry


class Limits(NamedTuple):
    """In seconds. If `lock` is longer than `idle`, a write outlasts a lost client's lock."""

    idle: float
    lock: float
    statement: float
    silence: float


PLAY = Limits(idle=10, lock=15, statement=20, silence=25)
# An erasure may search whole tables. Nearly every other write waits for it, so it may not idle.
ERASING = Limits(idle=10, lock=60, statement=120, silence=125)
# For migrations, copies and reports, which hold up no player.
UNHURRIED = Limits(idle=600, lock=3600, statement=3600, silence=3605)


class _Timer:
    """Keeps one connection within its limits."""

    def __init__(self, connection: Any, options: str, limits: Limits) -> None:
        self.limits = limits
        self.used = False
        self._connection = connection
        self._options = options
        self._alarm: asyncio.TimerHandle | None = None

    def settings(self) -> str:
        """The SQL that sets the server's limits, except those that the address sets itself."""
        seconds = {
            "idle_in_transaction_session_timeout": self.limits.idle,
            "lock_timeout": self.limits.lock,
            "statement_timeout": self.limits.statement,
        }
        ours = [name for name in seconds if name not in self._options]
        return "; ".join(f"SET LOCAL {name} = {int(seconds[name] * 1000)}" for name in ours)

    def restart(self) -> None:
        self.stop()
        self._alarm = asyncio.get_running_loop().call_later(self.limits.silence, self._cut)

    def stop(self) -> None:
        if self._alarm:
            self._alarm.cancel()

    def _cut(self) -> None:
        """Whatever waits on the connection then fails as if the server had closed it.

        Cancelling the task would not do, as the driver then waits for the server to confirm.
        """
        if not self._connection.closed:
            number = self._connection.fileno()
            with suppress(OSError), socket.fromfd(number, socket.AF_INET, socket.SOCK_STREAM) as it:
                it.shutdown(socket.SHUT_RDWR)


def enforce(engine: AsyncEngine, limits: Limits) -> None:
    options = str(engine.url.query.get("options", ""))

    # Ahead of SQLAlchemy's own listener, which sends a new connection its first queries.
    @sa.event.listens_for(engine.sync_engine, "connect", insert=True)
    def opened(connection: Any, entry: ConnectionPoolEntry) -> None:
        entry.info[_Timer] = timer = _Timer(connection.driver_connection, options, limits)
        timer.restart()

    @sa.event.listens_for(engine.sync_engine, "checkout")
    def taken(connection: Any, entry: ConnectionPoolEntry, _proxy: object) -> None:
        timer = entry.info[_Timer]
        timer.limits = limits
        timer.restart()
        try:
            connection.cursor().execute(timer.settings())
        except engine.dialect.loaded_dbapi.Error as error:
            if timer.used:
                # It died in the pool, and so may the others have. The pool opens a new one.
                raise sa.exc.InvalidatePoolError from error
            raise
        timer.used = True

    @sa.event.listens_for(engine.sync_engine, "before_cursor_execute")
    def asked(connection: sa.Connection, *_: object) -> None:
        connection.info[_Timer].restart()

    @sa.event.listens_for(engine.sync_engine, "checkin")
    def returned(_connection: object, entry: ConnectionPoolEntry) -> None:
        if timer := entry.info.get(_Timer):
            timer.stop()


async def allow(connection: AsyncConnection, limits: Limits) -> None:
    """Give the rest of this transaction other limits. SQLite has none."""
    if timer := connection.info.get(_Timer):
        timer.limits = limits
        await connection.exec_driver_sql(timer.settings())
