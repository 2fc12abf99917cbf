"""The `snakes` command. Each subject imports the bot only when it needs it, to start quickly."""

import typer

from bot.cli import boards, operating, play, verify

cli = typer.Typer(
    help="Snakes and Ladders for Discord.",
    no_args_is_help=True,
    add_completion=False,
    # A traceback that showed its variables could show the token.
    pretty_exceptions_enable=False,
)
for subject in (operating, play, verify):
    cli.add_typer(subject.commands)
cli.add_typer(boards.commands, name="board")
