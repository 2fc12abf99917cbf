"""Settings as `docker run --env-file` hands them over: all that follows the first `=`."""

import json
import re
import sys
from pathlib import Path

import pytest

from bot.operating.environment import SettingsError
from bot.operating.settings import Settings, load_settings
from tests.needs import ROOT
from tests.postgres import free_port
from tests.wire.process import Process, snakes

CLEAN = {
    "DISCORD_TOKEN": "a.b-c",
    "DATABASE_URL": "sqlite:///snakes.db",
    "BACKUP_DIR": "my backups",
    "BACKUP_KEEP": "3",
    "OPERATOR_CONTACT": "Write to jo_b@example.org",
    "PRIVACY_POLICY_URL": "https://example.org/legal#privacy",
    "LOG_LEVEL": "DEBUG",
    "DEV_GUILD_ID": "12",
    "DISCORD_API_BASE": "http://127.0.0.1:9/api/v10",
    "DISCORD_GATEWAY_URL": "ws://127.0.0.1:9/",
    "DISCORD_CDN_BASE": "http://127.0.0.1:9",
    "METRICS_PORT": "9100",
    "METRICS_HOST": "0.0.0.0",
    "SHARD_COUNT": "4",
    "SHARD_IDS": "0, 2-3",
}


@pytest.fixture
def load(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def load(**values):
        with monkeypatch.context() as patch:
            for name in Settings.model_fields:
                patch.delenv(name.upper(), raising=False)
            for name, value in values.items():
                patch.setenv(name, value)
            return load_settings()

    return load


@pytest.mark.parametrize("form", ['"{}"', "'{}'", "{} # it's kept", "{}\t#keep", ' "{}" # a\r'])
def test_quotes_and_comments_change_nothing(load, form):
    assert load(**{name: form.format(value) for name, value in CLEAN.items()}) == load(**CLEAN)
    assert load(**dict.fromkeys(CLEAN, form.format(""))) == load()
    url = "postgresql://me:a#b@host/db?sslmode=require"
    assert load(DATABASE_URL=form.format(url)).database_url == url


@pytest.mark.parametrize(
    ("url", "why"),
    [
        ('"sqlite:///secret.db', "quotes"),
        ("“sqlite:///secret.db”", "quotes"),
        ('sqlite:///secret.db"', "a quote"),
        ("sqlite:///secret.db#keep", "# comment"),
        ("sqlite:///my #1/secret.db", "# comment"),
        ("sqlite:///${HOME}/secret.db", "variable"),
        (r'"sqlite:///C:\bots\secret.db"', "backslash"),
        ("postgresql://me:a@secret #b@host/db", "%23"),
    ],
)
def test_an_unclear_address_is_refused_with_its_cause(load, url, why):
    with pytest.raises(SettingsError, match=f"DATABASE_URL.*{why}") as fault:
        load(DATABASE_URL=url)
    assert "secret" not in str(fault.value)


def test_a_database_named_with_its_comment_stops_the_start_until_it_is_quoted(load):
    url = "sqlite:///snakes.db # keep"
    for name in ("snakes.db # keep", "snakes.db"):
        Path(name).touch()
        with pytest.raises(SettingsError, match="put the whole value in quotes"):
            load(DATABASE_URL=url)
        assert load(DATABASE_URL=f'"{url}"').address.path.name == "snakes.db # keep"


@pytest.mark.parametrize(
    "places", [("snakes.db", "data/snakes.db"), ("data/snakes.db", "snakes.db")]
)
def test_a_database_in_the_volumes_other_place_stops_the_start(load, tmp_path, monkeypatch, places):
    named, other = (tmp_path / place for place in places)
    url = f"sqlite:///{places[0]}"
    (tmp_path / "data").mkdir()
    other.touch()
    assert load(DATABASE_URL=url).address.path == named
    monkeypatch.setenv("SNAKES_VOLUME", str(tmp_path))
    with pytest.raises(SettingsError) as fault:
        load(DATABASE_URL=url)
    upgrade_step = str(fault.value).partition("set DATABASE_URL=")[2]
    assert load(DATABASE_URL=upgrade_step).address.path == other
    assert load(DATABASE_URL="sqlite:///third.db").address.path.name == "third.db"
    named.touch()
    assert load(DATABASE_URL=url).address.path == named


def test_the_example_overrides_nothing_that_the_image_sets():
    image = re.findall(r"^ +([A-Z_]+)=", (ROOT / "Dockerfile").read_text(), re.MULTILINE)
    example = (ROOT / ".env.example").read_text()
    assert "SNAKES_VOLUME" in image and not [name for name in image if f"\n{name}=" in example]


@pytest.mark.parametrize("name", ["run", "doctor"])
async def test_the_upgrade_step_is_given_and_no_empty_database_is_made(tmp_path, name):
    (tmp_path / "snakes.db").touch()
    code, said = await snakes(tmp_path, name, SNAKES_VOLUME=str(tmp_path))
    assert code == 1 and f"set DATABASE_URL=sqlite:///{tmp_path / 'snakes.db'}" in said
    assert not (tmp_path / "data").exists()


async def test_the_health_check_reads_its_port_as_the_bot_does(tmp_path):
    _, *check = json.loads(re.search(r" CMD (\[.*)", (ROOT / "Dockerfile").read_text())[1])
    for port, expected in (("", 0), (f'"{free_port()}" # closed', 1)):
        process = Process(tmp_path, *check, program=[sys.executable], METRICS_PORT=port)
        async with process.running():
            assert await process.exited() == expected
        assert ("ConnectionRefusedError" in process.log) == bool(expected)
