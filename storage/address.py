"""Reads a database URL."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError


class StorageError(Exception):
    """The database cannot be used; the message says why, and holds no password."""


@dataclass(frozen=True)
class Address:
    url: URL

    @classmethod
    def parse(cls, text: str) -> "Address":
        try:
            url = make_url(text)
        except (ArgumentError, ValueError):
            url = URL.create("unknown")
        match url.get_backend_name():
            case "sqlite" if url.database and url.database != ":memory:" and not url.host:
                return cls.of_file(Path(url.database))
            case "postgresql" | "postgres":
                # Hosted databases hand out libpq's name for what asyncpg calls `ssl`.
                query = {"ssl" if key == "sslmode" else key: v for key, v in url.query.items()}
                return cls(url.set(drivername="postgresql+asyncpg", query=query))
        raise StorageError(
            "A database address looks like sqlite:///data/snakes.db or "
            "postgresql://user:password@host/database."
        )

    @classmethod
    def of_file(cls, path: Path) -> "Address":
        return cls(URL.create("sqlite+aiosqlite", database=str(path.expanduser().resolve())))

    @property
    def path(self) -> Path | None:
        """The file, for SQLite."""
        return Path(self.url.database or "") if self.url.get_backend_name() == "sqlite" else None

    def __str__(self) -> str:
        return str(self.path or self.url.set(drivername="postgresql", query={}))
