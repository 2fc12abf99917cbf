"""`snakes verify`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.failing import plainly, read_at_most
from bot.host.archive import game_record
from bot.text.rules import board_line, rules_lines

commands = typer.Typer()


@commands.command()
def verify(
    file: Annotated[Path, typer.Argument(help="The record that /verify attached.")],
    published: Annotated[
        str | None, typer.Option("--hash", help="The seed hash in the lobby's footer.")
    ] = None,
) -> None:
    """Check the dice of a finished game or race, offline."""
    with plainly(game_record.Unverified):
        game = game_record.verify(read_at_most(file, game_record.MAX_BYTES), published)
    if game.runs is None:
        checked = f"Game {game.game}: the turn order and all {game.rolls} rolls"
    else:
        checked = f"Race {game.game}: the places of {game.runs} runs and all {game.rolls} rolls"
    typer.echo(f"{checked} follow from the seed.\nSeed hash: {game.seed_hash}")
    if game.runs is None:
        typer.echo(f"Start id: {game.start_id}")
    typer.echo("\n".join([board_line(game.board), *rules_lines(game.rules)]))
    if published is None:
        typer.echo("Compare the hash with the lobby's footer, or pass it as --hash.")
