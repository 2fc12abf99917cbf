"""Logging that holds no token, password or seed, at any level."""

import logging
import re
import sys

# Below WARNING, these libraries log every query or request, with its values.
_QUIET = ("aiosqlite", "psycopg", "sqlalchemy", "alembic", "aiohttp", "PIL", "filelock", "asyncio")
_SEED_OR_CALLBACK = r"\b[0-9a-f]{64}\b|(?<=/interactions/)\d+/[^/\s]+|(?<=/webhooks/)\d+/[^/\s]+"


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
    logging.getLogger("discord").setLevel(max(chosen, logging.INFO))
    for name in _QUIET:
        logging.getLogger(name).setLevel(max(chosen, logging.WARNING))
