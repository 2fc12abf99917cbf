import shutil

import pytest
from typer.testing import CliRunner

from bot.cli import cli
from bot.operating.settings import Settings


@pytest.fixture
def database(tmp_path, migrated_file):
    """Empty and up to date, where the default setting looks for it."""
    (tmp_path / "data").mkdir()
    return shutil.copy(migrated_file, tmp_path / "data" / "snakes.db")


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs `snakes` in this process, which is quicker. Gives its exit code and all it printed."""
    monkeypatch.chdir(tmp_path)
    for name in Settings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)

    def command(*arguments, **settings):
        result = CliRunner().invoke(
            cli, [*map(str, arguments)], env=settings, catch_exceptions=False
        )
        return result.exit_code, result.output

    return command
