"""A command loads only the libraries that it uses, so that it starts quickly."""

import subprocess
import sys
from pathlib import Path

import pytest

BOT = {"discord", "aiohttp", "sqlalchemy", "alembic", "pydantic_settings"}


@pytest.mark.parametrize(
    ("command", "unused"),
    [("--version", {*BOT, "PIL", "babel", "bs4", "rich"}), ("board check kids", {*BOT, "PIL"})],
)
def test_a_command_leaves_other_commands_libraries_unloaded(command, unused):
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "bot", *command.split()],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded and not loaded & unused
