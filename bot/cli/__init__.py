"""The `snakes` command.

Each command imports what it needs when it runs. Loading discord.py, SQLAlchemy and the rest for
every command would take a second.
"""

import tomllib
from importlib import metadata
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import boards, games, operating

cli = typer.Typer(
    help="Snakes and Ladders for Discord.",
    no_args_is_help=True,
    add_completion=False,
    # Rich's boxed help would wrongly show every flag as taking a <bool> value.
    rich_markup_mode=None,
    # A traceback that showed its variables could show the token.
    pretty_exceptions_enable=False,
)
for subject in (operating, games):
    cli.add_typer(subject.commands)
cli.add_typer(boards.commands, name="board")


def _show_version(asked: bool) -> None:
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


@cli.callback()
def _options(
    _version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_show_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    pass
