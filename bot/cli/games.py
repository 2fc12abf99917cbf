"""`snakes play` and `snakes verify`."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli import options
from bot.cli.failing import fail, plainly, read_at_most
from engine import Finish, Rules, new_game
from engine.rules import MAX_PLAYERS, MIN_PLAYERS

commands = typer.Typer()
MAX_NAME = 32


@commands.command()
def play(
    names: Annotated[list[str] | None, typer.Argument(help="Two to six players.")] = None,
    board: Annotated[str, typer.Option(help=options.BOARD_HELP)] = "classic",
    dice: options.DiceOption = options.DiceName.D6,
    finish: options.FinishOption = Finish.BOUNCE,
    bonus: Annotated[bool, typer.Option(help="Roll again after a six or doubles.")] = False,
    six_to_start: Annotated[bool, typer.Option(help="Enter the board with a six.")] = False,
    bump: Annotated[bool, typer.Option(help="Send back a player whom you land on.")] = False,
    power_ups: Annotated[bool, typer.Option(help="Play with Shields and Doubles.")] = False,
    choice: Annotated[bool, typer.Option(help="Throw twice, and keep one.")] = False,
    pool: Annotated[bool, typer.Option(help="Take one of three throws; two stay.")] = False,
    seed: options.SeedOption = None,
    auto: Annotated[bool, typer.Option("--auto", help="Roll for everyone.")] = False,
) -> None:
    """Play a game in the terminal."""
    from bot.cli.terminal import play_game

    names = _checked(names or ["Player 1", "Player 2"])
    rules = Rules(
        dice=dice.dice,
        finish=finish,
        bonus=bonus,
        six_to_start=six_to_start,
        bump=bump,
        power_ups=power_ups,
        choice=choice,
        pool=pool,
    )
    with plainly(ValueError):
        game = new_game(options.find_board(board, seed), rules)
    play_game(game, names, options.seed_or_new(seed), auto=auto)


def _checked(names: list[str]) -> list[str]:
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        fail(f"Give {MIN_PLAYERS} to {MAX_PLAYERS} names, not {len(names)}.")
    if len(set(names)) < len(names):
        fail("Two players have the same name. Give each their own.")
    if not all(name.strip() and name.isprintable() and len(name) <= MAX_NAME for name in names):
        fail(f"A name is 1 to {MAX_NAME} printable characters.")
    return names


@commands.command()
def verify(
    file: Annotated[Path, typer.Argument(help="The record that /verify attached.")],
    published: Annotated[
        str | None, typer.Option("--hash", help="The seed hash in the lobby's footer.")
    ] = None,
) -> None:
    """Check the dice of a finished game or race, offline."""
    from bot.host.archive import game_record
    from bot.text.rules import board_line, rules_lines

    with plainly(game_record.Unverified):
        game = game_record.verify(read_at_most(file, game_record.MAX_BYTES), published)
    if game.tile_race:
        checked = f"Tile race {game.game}: all {game.rolls} rolls"
    elif game.runs is None:
        checked = f"Game {game.game}: the turn order and all {game.rolls} rolls"
    else:
        checked = f"Race {game.game}: the places of {game.runs} runs and all {game.rolls} rolls"
    typer.echo(f"{checked} follow from the seed.\nSeed hash: {game.seed_hash}")
    if game.runs is None:
        typer.echo(f"Start id: {game.start_id}")
    typer.echo("\n".join([board_line(game.board), *rules_lines(game.rules)]))
    if race := game.tile_race:
        moved = sum(move.face is None for team in race.teams for move in team.moves)
        stops = ", ".join(map(str, race.stops)) or "none"
        typer.echo(f"Stops: {stops}\nMoves by moderators: {moved}")
    if published is None:
        typer.echo("Compare the hash with the lobby's footer, or pass it as --hash.")
