import logging
import re

import pytest

from bot.operating.environment import SettingsError
from bot.operating.logs import set_up_logging
from bot.operating.settings import Settings, load_settings
from tests.needs import ROOT


@pytest.fixture
def load(tmp_path, monkeypatch):
    for name in Settings.model_fields:
        monkeypatch.delenv(name.upper(), raising=False)

    def load(text, encoding="utf-8"):
        (tmp_path / ".env").write_bytes(text.encode(encoding))
        return load_settings(tmp_path / ".env")

    return load


def test_the_example_lists_every_setting_at_its_default(load):
    example = (ROOT / ".env.example").read_text()
    assert all(re.search(f"\n#?{name.upper()}=", example) for name in Settings.model_fields)
    assert load(example) == Settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_and_people_save_it(load, encoding):
    text = 'discord_token = "Bot a.b-c"\r\n# Grüße\r\nexport LOG_LEVEL=debug # loud\r\n'
    settings = load(f"{text}SHARD_COUNT=8\r\nSHARD_IDS=0-2, 5\r\n", encoding)
    assert (settings.token, settings.log_level) == ("a.b-c", "DEBUG")
    assert settings.shard_ids == (0, 1, 2, 5) and "a.b-c" not in repr(settings)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("before", ["", "# Grüße\n", "PGCLIENTENCODING=cp1252\n"])
@pytest.mark.parametrize(
    "url", ["sqlite:///ÄÖÜß.db", "sqlite:///José/a–b.db", "postgresql://me:äb€µ€XX§@host/db"]
)
def test_a_value_keeps_its_letters(load, url, before, encoding):
    assert load(f"{before}DATABASE_URL={url}", encoding).database_url == url


@pytest.mark.parametrize("encoding", ["cp850", "utf-16-le", "utf-16-be"])
def test_a_file_that_cannot_be_decoded_is_not_skipped(load, encoding):
    with pytest.raises(SettingsError, match="Save it as UTF-8"):
        load("DATABASE_URL=sqlite:///Jürgen.db", encoding)


def test_an_empty_file_gives_the_defaults_without_a_warning(load, caplog):
    assert load("") == Settings() and not caplog.records


def test_variables_are_filled_in_and_other_names_are_ignored(load, monkeypatch):
    monkeypatch.setenv("PLACE", "host")
    settings = load("WORD=pw\n_env_prefix=x\nDATABASE_URL=postgresql://me:${WORD}@${PLACE}/db")
    assert settings.database_url == "postgresql://me:pw@host/db"


def test_the_environment_wins(load, monkeypatch):
    monkeypatch.setenv("LOG_LEVEL", "ERROR")
    assert load("LOG_LEVEL=DEBUG").log_level == "ERROR"


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("DATABASE_URL=mysql://me:secret@host/db", "DATABASE_URL: A database address looks like"),
        ("DATABASE_URL=sqlite://", "DATABASE_URL"),
        ("A=1\n\nDATABASE_URL: sqlite:///secret.db", "Line 3"),
        ("secret.token.alone", "Line 1"),
        ("DISCORD_TOKEN=secret with spaces", "DISCORD_TOKEN: should be one word"),
        ("DEV_GUILD_ID=secret", "DEV_GUILD_ID"),
        ("METRICS_PORT=70000", "METRICS_PORT"),
        ("BACKUP_KEEP=0", "BACKUP_KEEP"),
        ("BACKUP_KEEP=1.000", "BACKUP_KEEP: should be a number of backups in digits"),
        ("BACKUP_DIR=secret#daily", "BACKUP_DIR: its name holds a # comment"),
        ("BACKUP_DIR=$HOME/secret", "BACKUP_DIR: its name holds a $ variable"),
        (r'BACKUP_DIR="C:\backups\secret"', "backslash"),
        ("BACKUP_DIR=s3://secret", "BACKUP_DIR: should be a folder"),
        ("SHARD_IDS=0", "SHARD_IDS needs a SHARD_COUNT"),
        ("SHARD_COUNT=2\nSHARD_IDS=2", "SHARD_IDS needs a SHARD_COUNT"),
        ("SHARD_COUNT=4\nSHARD_IDS=3-1", "SHARD_IDS: should look like"),
    ],
)
def test_a_mistake_is_named_and_its_value_is_not(load, text, why):
    with pytest.raises(SettingsError) as fault:
        load(text)
    assert why in str(fault.value) and "secret" not in str(fault.value)


def test_logs_hide_secrets_even_in_tracebacks(capsys, monkeypatch):
    monkeypatch.setattr(logging.root, "handlers", [])
    monkeypatch.setattr(logging.root, "level", logging.root.level)
    set_up_logging("WARNING", "the.bot.token")
    error = OSError(f"the.bot.token {'a1' * 32} /interactions/12/abc/callback")
    logging.getLogger("any").error("failed", exc_info=error)
    assert "OSError: [hidden] [hidden] /interactions/[hidden]/callback" in capsys.readouterr().err
