"""The `snakes` command."""

from typing import Annotated

import typer

from bot.cli import boards, operating, play, stats, verify
from bot.cli.version import show_version

cli = typer.Typer(
    help="Snakes and Ladders for Discord.",
    no_args_is_help=True,
    add_completion=False,
    # Rich's boxed help would wrongly show every flag as taking a <bool> value.
    rich_markup_mode=None,
    # A traceback that showed its variables could show the token.
    pretty_exceptions_enable=False,
)
for subject in (operating, stats, play, verify):
    cli.add_typer(subject.commands)
cli.add_typer(boards.commands, name="board")


@cli.callback()
def _options(
    _version: Annotated[
        bool,
        typer.Option(
            "--version", callback=show_version, is_eager=True, help="Show the version and exit."
        ),
    ] = False,
) -> None:
    pass
