"""`snakes --version`."""

import tomllib
from importlib import metadata
from pathlib import Path

import typer


def show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"snakes {_version()}")
        raise typer.Exit


def _version() -> str:
    # Prefer the checkout's own file. A panel runs the checkout without installing it, and after
    # a `git pull` the installed metadata still has the old version.
    project = Path(__file__).parents[2] / "pyproject.toml"
    if project.is_file():
        found = tomllib.loads(project.read_text(encoding="utf-8")).get("project", {})
        if found.get("name") == "snakes-ladders-bot":
            return str(found["version"])
    return metadata.version("snakes-ladders-bot")
