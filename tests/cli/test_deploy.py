"""The ways to install and start the bot."""

import ast
import asyncio
import json
import re
import shutil
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.needs import ROOT
from tests.wire.loopback import Loopback
from tests.wire.players import Channel
from tests.wire.process import SNAKES, Process, environment, until

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PANEL = ROOT / "deploy" / "panel.py"


def lines(name):
    return [line for line in (ROOT / name).read_text().splitlines() if not line.startswith("#")]


def test_a_panel_installs_what_the_project_asks_for_at_the_tested_versions():
    option, *listed = lines("deploy/requirements.txt")
    assert option == "-c ../constraints.txt"
    assert listed == PROJECT["dependencies"] + PROJECT["optional-dependencies"]["postgres"]
    pins = [*map(Requirement, lines("constraints.txt"))]
    for wanted in map(Requirement, listed):
        own = [pin for pin in pins if pin.name == canonicalize_name(wanted.name)]
        assert own and all(str(pin.specifier)[2:] in wanted.specifier for pin in own), wanted


def test_every_library_that_is_imported_is_declared():
    own, imported = {"bot", "engine", "storage"}, set()
    for file in (file for package in own for file in (ROOT / package).rglob("*.py")):
        for node in ast.walk(ast.parse(file.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module.partition(".")[0])
    extras = PROJECT["optional-dependencies"]
    listed = PROJECT["dependencies"] + extras["demo"] + extras["postgres"]
    declared = {canonicalize_name(Requirement(line).name) for line in listed}
    providers = packages_distributions()
    for module in imported - own - sys.stdlib_module_names:
        assert declared & {*map(canonicalize_name, providers.get(module, [module]))}, module


async def test_the_panels_file_runs_the_checkout_that_it_is_in(tmp_path, database, command):
    for folder in ("bot", "engine", "storage", "deploy"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    with (tmp_path / "bot" / "__init__.py").open("a") as package:
        package.write("import sys; print('This copy.', file=sys.stderr)\n")
    program = [sys.executable, str(tmp_path / "deploy" / "panel.py")]
    async with Loopback().serving() as discord:
        channel = Channel(discord, board="kids")
        (tmp_path / ".env").write_text("BACKUP_DIR=backups")
        async with Process(tmp_path, program=program, **discord.settings).running() as bot:
            await until(lambda: "is ready" in bot.log or not bot.alive)
            assert bot.alive and "This copy." in bot.log, bot.log
            await channel.play_until("Join")
            await until(lambda: "Backed up to" in bot.log)
            _, stats = await asyncio.to_thread(command, "stats", "--json")
            assert await bot.terminate() == 0 or sys.platform == "win32"
    assert json.loads(stats)["now"] == {"servers": 1, "games": 1, "races": 0}
    assert len([*tmp_path.glob("backups/*.db")]) == 1 and discord.violations == []


def test_a_panel_that_installed_nothing_is_told_which_setting_to_fill_in():
    ran = subprocess.run(
        [sys.executable, "-I", "-S", PANEL], capture_output=True, text=True, env=environment()
    )
    assert ran.returncode == 1 and ran.stderr.endswith("to deploy/requirements.txt.\n")


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
@pytest.mark.parametrize(
    ("settings", "demo"), [("DISCORD_TOKEN=a.b", False), ("DISCORD_TOKEN=", True)]
)
def test_make_run_installs_the_demo_only_to_run_it(tmp_path, settings, demo):
    """A dry run still runs the line that decides."""
    (tmp_path / ".venv" / "bin").mkdir(parents=True)
    for name, target in {
        ".venv/bin/snakes": SNAKES,
        ".venv/bin/python": sys.executable,
        **{name: ROOT / name for name in ("Makefile", "pyproject.toml", "constraints.txt")},
    }.items():
        (tmp_path / name).symlink_to(target)
    (tmp_path / ".env").write_text(settings)
    planned = subprocess.check_output(
        ["make", "-n", "run"], cwd=tmp_path, env=environment(), text=True
    )
    assert bool(re.search(r"pip install.*demo", planned)) == demo


def test_nor_for_settings_that_cannot_be_read(command):
    assert command("wants-demo", LOG_LEVEL="loud") == (1, "")


def test_the_version(command):
    assert command("--version") == (0, f"snakes {PROJECT['version']}\n")


@pytest.mark.parametrize("subject", ["", "run", "stats", "play", "board", "board check"])
def test_help_gives_no_flag_a_value_and_cuts_no_line_short(command, subject):
    code, said = command(*subject.split(), "--help")
    assert code == 0 and "--help" in said and "<bool>" not in said
    assert "..." not in said.partition("Commands:")[2]
