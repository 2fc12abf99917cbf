"""`snakes verify`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.failing import plainly, read_at_most
from bot.text.rules import board_line, rules_lines

commands = typer.Typer()


@commands.command()
def verify(
    file: Annotated[Path, typer.Argument(help="The record that /verify attached.")],
    published: Annotated[
        str | None, typer.Option("--hash", help="The seed hash in the lobby's footer.")
    ] = None,
) -> None:
    """Check a finished game's dice, offline."""
    from bot import record

    with plainly(record.Unverified):
        game = record.verify(read_at_most(file, record.MAX_BYTES), published)
    typer.echo(f"Game {game.game}: the turn order and all {game.rolls} rolls follow from the seed.")
    typer.echo(f"Seed hash: {game.seed_hash}\nStart id: {game.start_id}")
    typer.echo("\n".join([board_line(game.board), *rules_lines(game.rules)]))
    if published is None:
        typer.echo("Compare the hash with the lobby's footer, or pass it as --hash.")
