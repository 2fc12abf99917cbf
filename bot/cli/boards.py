"""`snakes board`."""

import json
from dataclasses import asdict, replace
from pathlib import Path
from typing import Annotated

import typer

from bot.cli import options
from bot.cli.failing import fail, plainly
from engine import BoardError, Finish, JumpKind, Rules, analyse, board_warnings, new_game
from engine.analysis.best_play import BestPlay
from engine.analysis.duel import solve

commands = typer.Typer(help="Check or draw a board.", no_args_is_help=True)
BoardArgument = Annotated[str, typer.Argument(help=options.BOARD_HELP)]


@commands.command()
def check(
    board: BoardArgument,
    dice: options.DiceOption = options.DiceName.D6,
    finish: options.FinishOption = Finish.BOUNCE,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    seed: options.SeedOption = None,
    choice: Annotated[bool, typer.Option("--choice", help="Give par for this rule.")] = False,
    pool: Annotated[bool, typer.Option("--pool", help="Give par for this rule.")] = False,
) -> None:
    """Say whether a board can be played, and how long it takes."""
    from bot.text.rules import board_line, figures_lines

    try:
        found, ignored = options.find_reading(board, seed)
        rules = Rules(dice=dice.dice, finish=finish)
        figures = analyse(found, rules)
    except BoardError as error:
        if as_json:
            typer.echo(json.dumps({"errors": [str(problem) for problem in error.problems]}))
        fail(error)
    warnings = [str(warning) for warning in board_warnings(found)]
    picking = replace(rules, choice=choice, pool=pool)
    par = {"par": BestPlay(found, picking).par} if choice or pool else {}
    duel = solve(found, picking)
    if as_json:
        odds = {"first_seat": duel.first_seat if duel else None} if pool else {}
        jumps = {f"{kind}s": [[j.start, j.end] for j in found.jumps_of(kind)] for kind in JumpKind}
        notes = {"warnings": warnings, "ignored": ignored}
        facts = {"size": found.size, **jumps, **asdict(figures), **par, **odds}
        typer.echo(json.dumps(facts | notes))
    else:
        lines = [board_line(found), *figures_lines(figures)]
        rule = "pool" if pool else "choice"
        lines += (f"Par with {rule}: {turns:.1f} turns" for turns in par.values())
        lines += [f"In a duel, the first seat wins {duel.first_seat:.1%}"] if duel else []
        lines += (f"Warning: {warning}" for warning in warnings)
        typer.echo("\n".join([*lines, *(f"Ignored: {text}" for text in ignored)]))


@commands.command()
def draw(
    board: BoardArgument,
    output: Annotated[Path, typer.Option("--output", "-o", help="The PNG file to write.")],
    power_ups: Annotated[bool, typer.Option(help="Show the power-up squares.")] = False,
    seed: options.SeedOption = None,
) -> None:
    """Draw a board as players see it."""
    from bot import picture

    with plainly(BoardError):
        game = new_game(options.find_board(board, seed), Rules(power_ups=power_ups))
    try:
        if output.exists() and Path(board).exists() and output.samefile(board):
            fail(f"{output} is the board itself. Choose another name for the picture.")
        output.write_bytes(picture.draw(game))
    except OSError as error:
        fail(f"Cannot write {output}: {error.strerror}.")
    typer.echo(f"Wrote {output}")
