"""The options after the `?` of a PostgreSQL address. Each is obeyed, or refused by name."""

import os
import re
from typing import Any
from urllib.parse import parse_qsl, urlencode

# SQLAlchemy reads these from its URL.
_FOR_URL = {
    *("host", "port", "user", "password", "database", "passfile", "service", "servicefile"),
    *("target_session_attrs", "krbsrvname", "gsslib", "direct_tls"),
    *("prepared_statement_cache_size", "timeout", "command_timeout"),
}
_FILES = {"sslrootcert", "sslcert", "sslkey", "sslcrl"}
_TLS = {*_FILES, "sslpassword", "ssl_min_protocol_version", "ssl_max_protocol_version"}
# asyncpg reads these only from an address of its own, and sends the last two to the server.
_FOR_DSN = {*_TLS, "sslmode", "sslnegotiation", "application_name", "options"}
# These values demand nothing that the bot does not do anyway.
_MET = {
    "channel_binding": "prefer|disable",
    "gssencmode": "prefer|disable",
    "sslsni": "1",
    "sslcompression": "0",
    "client_encoding": "(?i)utf-?8",
    "pgbouncer": ".*",
    "supa": ".*",
}
_ALIASES = {"ssl": "sslmode", "dbname": "database"}
_STRICT = ("require", "verify-ca", "verify-full")
_MODES = ("disable", "allow", "prefer", *_STRICT)
_VERIFY = "sslmode=verify-full&sslrootcert=system"

NAMES = {*_FOR_URL, *_FOR_DSN, *_MET, *_ALIASES, "connect_timeout"}


class BadOption(Exception):
    """The message names the option, and never its value."""


def read_options(query: str) -> tuple[dict[str, list[str]], dict[str, Any]]:
    """Returns what stays in SQLAlchemy's URL, and the arguments for asyncpg."""
    given = _gather(query)
    dsn = {name: values[0] for name, values in given.items() if name in _FOR_DSN}
    arguments: dict[str, Any] = {}
    if dsn.get("sslrootcert") == "system":
        _check_system_roots(dsn)
        del dsn["sslrootcert"]
        arguments["ssl"] = True  # To asyncpg, verify-full against the system's authorities.
    _check_tls(dsn)
    if "connect_timeout" in given:
        (seconds,) = given["connect_timeout"]
        if not re.fullmatch("[0-9]{1,6}", seconds):
            raise BadOption("connect_timeout should be a whole number of seconds.")
        arguments["timeout"] = int(seconds) or None
    if dsn:
        arguments["dsn"] = f"postgresql://?{urlencode(dsn)}"
    return {name: values for name, values in given.items() if name in _FOR_URL}, arguments


def _gather(query: str) -> dict[str, list[str]]:
    given: dict[str, list[str]] = {}
    for written, value in parse_qsl(query, keep_blank_values=True):
        name = _ALIASES.get(written, written)
        if name not in NAMES:
            if given.keys() & {"password", "sslpassword"}:
                # It may be the rest of that password.
                raise BadOption("An option after the password is not supported. Write & as %26.")
            raise BadOption(f"The option {name[:40]!r} is not supported. Remove or correct it.")
        if name == "channel_binding" and value == "require":
            raise BadOption(
                "channel_binding=require is not supported by the bot's driver. To make sure of "
                f"the server by its certificate instead, replace it and sslmode with {_VERIFY}"
            )
        if not re.fullmatch(_MET.get(name, ".*"), value):
            raise BadOption(f"This value of {name} is not supported by the bot's driver.")
        if name == "sslmode":
            value = {"true": "require", "false": "disable"}.get(value, value.replace("_", "-"))
        if name in given and name not in ("host", "port"):
            if given[name] != [value]:
                raise BadOption(f"{name} is given twice, with different values. Keep one.")
        elif value:
            given.setdefault(name, []).append(value)
        elif name.startswith("ssl"):
            raise BadOption(f"{name} has no value.")
    return given


def _check_system_roots(dsn: dict[str, str]) -> None:
    if dsn.setdefault("sslmode", "verify-full") != "verify-full":
        raise BadOption("sslrootcert=system needs sslmode=verify-full.")
    if ignored := sorted(dsn.keys() & _TLS - {"sslrootcert"}):
        raise BadOption(f"{ignored[0]} needs a file as sslrootcert, and not `system`.")


def _check_tls(dsn: dict[str, str]) -> None:
    """asyncpg would pass over some of these in silence, and not name a file that is missing."""
    mode = dsn.get("sslmode", "prefer")
    if mode not in _MODES:
        raise BadOption(f"sslmode should be one of {', '.join(_MODES)}.")
    for name in sorted(dsn.keys() & _TLS):
        if mode not in _STRICT:
            raise BadOption(f"{name} needs sslmode=verify-full, verify-ca or require.")
        if name in _FILES and not os.access(dsn[name], os.R_OK):
            raise BadOption(f"The file that {name} names is missing, or may not be read.")
    for name, needed in (("sslcrl", "sslrootcert"), ("sslkey", "sslcert")):
        if name in dsn and needed not in dsn:
            raise BadOption(f"{name} needs {needed} too.")
