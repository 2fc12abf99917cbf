"""Reads a database URL. No message here holds any part of a password."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

from storage.db.postgres_options import NAMES, BadOption, read_options

_FORM = (
    "A database address looks like sqlite:///data/snakes.db or "
    "postgresql://user:password@host/database."
)
_FIRST_OPTION = re.compile(rf"[?&](?:{'|'.join(NAMES)})=|\Z")


class StorageError(Exception):
    """The database cannot be used; the message says why, and holds no password."""


@dataclass(frozen=True, repr=False)
class Address:
    url: URL
    driver_arguments: dict[str, Any] = field(default_factory=dict, hash=False)

    @classmethod
    def parse(cls, text: str) -> "Address":
        if re.match(r"postgres(ql)?(\+\w+)?://", text):
            return cls._of_postgres(text)
        url = _url(text)
        is_file = url.get_backend_name() == "sqlite" and not url.host
        if not is_file or not url.database or url.database == ":memory:":
            raise StorageError(_FORM)
        return cls.of_file(Path(url.database))

    @classmethod
    def _of_postgres(cls, text: str) -> "Address":
        login, rest = _split_login(text.partition("://")[2])
        place, _, query = rest.partition("?")
        if "=" in place:
            raise StorageError(
                "The options of a database address start with ? and are joined by &."
            )
        url = _url(f"postgresql+asyncpg://{login}{place}")
        try:
            kept, arguments = read_options(query)
        except BadOption as error:
            raise StorageError(str(error)) from None
        options = {name: values if values[1:] else values[0] for name, values in kept.items()}
        return cls(url.set(query=options), arguments)

    @classmethod
    def of_file(cls, path: Path) -> "Address":
        return cls(URL.create("sqlite+aiosqlite", database=str(path.expanduser().resolve())))

    @property
    def path(self) -> Path | None:
        """The file, for SQLite."""
        return Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None

    @property
    def passwords(self) -> list[str]:
        """The user's, and that of a client certificate's key."""
        tls = parse_qs(self.driver_arguments.get("dsn", "").partition("?")[2])
        found = [*self.url.normalized_query.get("password", ()), *tls.get("sslpassword", ())]
        return [password for password in (self.url.password, *found) if password]

    def __repr__(self) -> str:
        return f"<Address {self}>"

    def __str__(self) -> str:
        return str(self.path or self.url.set(drivername="postgresql", query={}))


def _url(text: str) -> URL:
    try:
        return make_url(text)
    except (ArgumentError, ValueError):
        raise StorageError(_FORM) from None


def _split_login(text: str) -> tuple[str, str]:
    """Split after the last @ before the options. SQLAlchemy would end a password at its first."""
    before_options = _FIRST_OPTION.split(text, maxsplit=1)[0]
    login, at, _ = before_options.rpartition("@")
    user, colon, password = login.partition(":")
    if re.search("[/?]", user) or re.search("@.*[/?]", password):
        raise StorageError(
            "It is unclear which @ of the database address comes before the host. "
            "Write every other @ as %40, and a / in the user's name as %2F."
        )
    return f"{user}{colon}{password.replace('@', '%40')}{at}", text[len(login + at) :]
