"""Reads a database URL. No message here holds any part of a password."""

import os
import re
import ssl
from collections.abc import Set
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import parse_qsl

from sqlalchemy import URL, make_url
from sqlalchemy.exc import ArgumentError

_FORM = (
    "A database address looks like sqlite:///data/snakes.db or "
    "postgresql://user:password@host/database."
)
# Providers put these in their addresses as hints for other clients. libpq would refuse them.
_IGNORED_OPTIONS = {"pgbouncer", "supa"}
_SEVERAL_HOSTS = "host=a,b&port=5432,5432"
_ENCRYPTING_MODES = ("require", "verify-ca", "verify-full")
_PASSWORD_OPTIONS = ("password", "sslpassword")


class StorageError(Exception):
    """The database cannot be used; the message says why, and holds no password."""


@dataclass(frozen=True, repr=False)
class Address:
    url: URL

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
        names = _option_names()
        login, rest = _split_login(text.partition("://")[2], names)
        place, _, query = rest.partition("?")
        if "=" in place:
            raise StorageError(
                "The options of a database address start with ? and are joined by &."
            )
        url = _url(f"postgresql+psycopg://{login}{place}")
        return cls(url.set(query=_options(query, names)))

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
        found = [str(self.url.query.get(name, "")) for name in _PASSWORD_OPTIONS]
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


def _split_login(text: str, option_names: Set[str]) -> tuple[str, str]:
    """Split after the last @ before the options. SQLAlchemy would end a password at its first."""
    before_options = re.split(f"[?&](?:{'|'.join(option_names)})=", text, maxsplit=1)[0]
    login, at, _ = before_options.rpartition("@")
    user, colon, password = login.partition(":")
    if re.search("[/?]", user) or re.search("@.*[/?]", password):
        raise StorageError(
            "It is unclear which @ of the database address comes before the host. "
            "Write every other @ as %40, and a / in the user's name as %2F."
        )
    return f"{user}{colon}{password.replace('@', '%40')}{at}", text[len(login + at) :]


def _option_names() -> set[str]:
    try:
        from psycopg import pq
    except ImportError:
        raise StorageError(
            'PostgreSQL needs its extra. In the checkout, run: pip install ".[postgres]"'
        ) from None
    of_libpq = {option.keyword.decode() for option in pq.Conninfo.get_defaults()}
    return {*of_libpq, *_IGNORED_OPTIONS}


def _options(query: str, names: Set[str]) -> dict[str, str]:
    """The options to hand to libpq, which checks their values when it connects."""
    options: dict[str, str] = {}
    for name, value in parse_qsl(query, keep_blank_values=True):
        if name not in names:
            if options.keys() & _PASSWORD_OPTIONS:
                # Do not quote the name: it may be the rest of a password that holds an &.
                raise StorageError("An option after the password is unknown. Write & as %26.")
            raise StorageError(f"The option {name[:40]!r} is unknown. Remove or correct it.")
        if name == "sslmode":
            value = value.replace("_", "-")
        if name not in _IGNORED_OPTIONS and options.setdefault(name, value) != value:
            advice = f"List them as {_SEVERAL_HOSTS}" if name in ("host", "port") else "Keep one."
            raise StorageError(f"{name} is given twice, with different values. {advice}")
    _check_ports(options)
    _find_certificates(options)
    return options


def _check_ports(options: dict[str, str]) -> None:
    """SQLAlchemy would refuse these with an error that quotes them."""
    ports, hosts = options.get("port", "").split(","), options.get("host", "").split(",")
    if not all(port.isdecimal() or not port for port in ports):
        raise StorageError("port should be a number.")
    if len(hosts) > 1 and len(ports) != len(hosts):
        raise StorageError(f"Give each host a port, as in {_SEVERAL_HOSTS}")


def _find_certificates(options: dict[str, str]) -> None:
    # libpq skips a missing file without a word, and may then trust any server.
    for name in ("sslrootcert", "sslcert", "sslkey", "sslcrl"):
        file = options.get(name)
        if file not in (None, "system") and not os.access(options[name], os.R_OK):
            raise StorageError(f"The file that {name} names is missing, or may not be read.")
        # By default libpq falls back to no encryption, and would then check no certificate.
        if file not in (None, "system") and options.get("sslmode") not in _ENCRYPTING_MODES:
            raise StorageError(f"{name} needs sslmode=verify-full, verify-ca or require.")
    # psycopg's wheels bring their own OpenSSL, which may not know where this system keeps its
    # authorities. Python does know. With a weaker sslmode, libpq itself refuses `system`.
    authorities = ssl.get_default_verify_paths().cafile
    verifies = options.get("sslmode", "verify-full") == "verify-full"
    if options.get("sslrootcert") == "system" and verifies and authorities:
        options.update(sslmode="verify-full", sslrootcert=authorities)
