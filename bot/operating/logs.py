"""Logging that holds no token, password or seed, at any level."""

import logging
import re
import sys

from storage.db.watch import is_outage

# Below WARNING, these libraries log every query or request, with its values.
_QUIET = ("aiosqlite", "psycopg", "sqlalchemy", "alembic", "aiohttp", "PIL", "filelock", "asyncio")
_SEED_OR_CALLBACK = r"\b[0-9a-f]{64}\b|(?<=/interactions/)\d+/[^/\s]+|(?<=/webhooks/)\d+/[^/\s]+"
# An outage is taken to be over once nothing has failed for this many seconds.
_OUTAGE_GAP = 60


class _OneLineAnOutage(logging.Filter):
    """While the database is away, every click and timer fails. The first one says all there is."""

    def __init__(self) -> None:
        super().__init__()
        self._last_failure = 0.0

    def filter(self, record: logging.LogRecord) -> bool:
        error = record.exc_info[1] if record.exc_info else None
        if not is_outage(error):
            return True
        is_first = abs(record.created - self._last_failure) > _OUTAGE_GAP
        self._last_failure = record.created
        detail = " ".join(str(getattr(error, "orig", error)).split()) or "it is busy"
        record.msg = f"{record.getMessage()}. Cannot use the database: {detail}"
        record.args = record.exc_info = record.exc_text = None
        return is_first


class _Redacting(logging.Formatter):
    def __init__(self, secrets: list[str]) -> None:
        super().__init__("%(asctime)s %(levelname)s %(name)s: %(message)s")
        # One secret may begin with another, whose match would leave the rest showing.
        longest_first = sorted(secrets, key=len, reverse=True)
        self._secret = re.compile("|".join([*map(re.escape, longest_first), _SEED_OR_CALLBACK]))

    def format(self, record: logging.LogRecord) -> str:
        return self._secret.sub("[hidden]", super().format(record))


def set_up_logging(level: str, *secrets: str | None) -> None:
    handler = logging.StreamHandler(sys.stderr)
    # Hiding a very short secret would mangle ordinary words, and so give it away.
    handler.setFormatter(_Redacting([secret for secret in secrets if secret and len(secret) > 7]))
    logging.basicConfig(level=level, handlers=[handler], force=True)
    chosen = logging.getLogger().level
    if chosen > logging.DEBUG:
        handler.addFilter(_OneLineAnOutage())
    logging.getLogger("discord").setLevel(max(chosen, logging.INFO))
    for name in _QUIET:
        logging.getLogger(name).setLevel(max(chosen, logging.WARNING))
