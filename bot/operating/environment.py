"""Reads settings as text, from `.env` and from the environment. No message quotes a value."""

import io
import os
from pathlib import Path

from dotenv.main import resolve_variables
from dotenv.parser import parse_stream

_MAX_FILE = 64 * 1024


class SettingsError(Exception):
    pass


def read_env_file(file: Path) -> dict[str, str]:
    """The values that are not empty, by their names in lower case."""
    pairs = []
    for entry in parse_stream(io.StringIO(_text_of(file), newline=None)):
        # dotenv's own loader skips such a line. If it is DATABASE_URL, the bot would start empty.
        if entry.error or (entry.key and (entry.value is None or ":" in entry.key)):
            written = entry.original.string
            blank_lines = written[: -len(written.lstrip())].count("\n")
            line = entry.original.line + blank_lines
            raise SettingsError(f"Line {line} of {file} should look like NAME=value.")
        if entry.key:
            pairs.append((entry.key, entry.value))
    values = resolve_variables(pairs, override=True)
    return {name.lower(): value for name, value in values.items() if value}


def _text_of(file: Path) -> str:
    from bs4 import UnicodeDammit  # It is slow to import, and there may be no file to read.

    size = file.stat().st_size
    if size > _MAX_FILE:
        raise SettingsError(f"{file} is over 64 kB, so it is not a settings file.")
    if not size:
        return ""
    decoded = UnicodeDammit(file.read_bytes(), user_encodings=["utf-8", "windows-1252"])
    text = decoded.unicode_markup or ""
    # Any other encoding is the library's guess, and a wrong guess would change a file's name.
    is_certain = str(decoded.original_encoding).startswith(("utf", "windows-1252"))
    if not is_certain or "\0" in text or "\N{REPLACEMENT CHARACTER}" in text:
        raise SettingsError(f"The encoding of {file} cannot be read. Save it as UTF-8.")
    return text


def bare_value(name: str, value: str) -> str:
    """An environment variable without quotes or a comment, which `docker run --env-file` keeps."""
    entry, *more = parse_stream(io.StringIO(f"{name}={value}"))
    if entry.error and name != "DISCORD_TOKEN":
        raise SettingsError(f"{name}: its quotes do not enclose the whole value. Remove them.")
    if entry.value is None or any(extra.key or extra.error for extra in more):
        return value
    whole = value.strip()
    if name == "DATABASE_URL" and entry.value and whole.startswith(entry.value):
        _check_comment(entry.value, whole.removeprefix(entry.value))
    return entry.value


def _check_comment(url: str, comment: str) -> None:
    """Refuse to drop a comment that may be a part of the password or of the file's name."""
    if not comment:
        return
    if url.startswith("sqlite"):
        file = os.path.expanduser(url.partition(":///")[2])  # noqa: PTH111 (Path's can raise)
        # As in "my #1/snakes.db", which hardly means a new file called "my".
        looks_cut = not Path(file).suffix and not Path(file).is_file()
        if looks_cut or os.path.isfile(file + comment):  # noqa: PTH113 (Path's can raise)
            raise SettingsError(
                "DATABASE_URL: what looks like a # comment seems to be a part of the file's name. "
                "To use that file, put the whole value in quotes."
            )
    elif "@" in comment:
        raise SettingsError(
            "DATABASE_URL: a space and # may start a comment, or be in the password. "
            "Remove the comment, or write that # as %23."
        )
