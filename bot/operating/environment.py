"""Reads the environment as `.env` is read: `docker run --env-file` keeps quotes and comments."""

import io
from pathlib import Path

from dotenv.parser import parse_stream

from storage.db.address import Address, StorageError


class Unclear(Exception):
    """The message names the cause, and holds no password."""


def bare_value(name: str, value: str) -> str:
    """The value without its quotes and its trailing comment."""
    entry, *more = parse_stream(io.StringIO(f"{name}={value}"))
    if entry.error and name != "DISCORD_TOKEN":
        raise Unclear(f"{name}: its quotes do not enclose the whole value. Remove them.")
    if entry.value is None or any(extra.key or extra.error for extra in more):
        return value
    written = value.strip()
    if name == "DATABASE_URL" and entry.value and written.startswith(entry.value):
        return _with_or_without_comment(written, entry.value)
    return entry.value


def _with_or_without_comment(whole: str, cut: str) -> str:
    """What looks like a comment may be a part of a password, or of a file that holds games."""
    if whole == cut:
        return whole
    whole_file, cut_file = _file(whole), _file(cut)
    if whole_file is None or cut_file is None:
        if "@" in whole.removeprefix(cut):
            raise Unclear(
                "DATABASE_URL: a space and # may start a comment, or be in the password. "
                "Remove the comment, or write that # as %23."
            )
        return cut
    if whole_file != cut_file and whole_file.is_file():
        if cut_file.is_file():
            raise Unclear(
                f"DATABASE_URL: with its # comment it names '{whole_file}', and without it "
                f"'{cut_file}'. Both exist. Put the address that you mean in quotes."
            )
        return whole
    # "my #1/snakes.db" is hardly a file called "my".
    return cut if cut_file.suffix or cut_file.is_file() else whole


def _file(url: str) -> Path | None:
    try:
        return Address.parse(url).path
    except StorageError:
        return None
