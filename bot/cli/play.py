"""`snakes play`: the terminal is one more observer of the engine."""

from typing import Annotated

import typer
from rich.console import Console

from bot.cli import options
from bot.cli.failing import fail, plainly
from bot.cli.text_board import letter, text_board
from bot.text import picks
from bot.text.events import POWER_UP_SYMBOLS, describe
from bot.text.rules import ending, rules_lines, victory
from engine import Finish, Game, Join, Phase, Referee, Rules, SeededRoller, Start, events, new_game
from engine.commands import Command, End
from engine.rules import MAX_PLAYERS, MIN_PLAYERS
from engine.strategy import sensible_roll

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
    console = Console(markup=False, highlight=False, emoji=False)
    referee = Referee(game, SeededRoller(options.seed_or_new(seed)))
    referee.subscribe(lambda event: _narrate(console, referee.game, event))
    console.print("\n".join(rules_lines(rules)))
    for name in names:
        referee.play(Join(name))
    referee.play(Start())
    while referee.game.phase is Phase.PLAYING:
        referee.play(sensible_roll(referee.game) if auto else _ask(console, referee.game))


def _checked(names: list[str]) -> list[str]:
    if not MIN_PLAYERS <= len(names) <= MAX_PLAYERS:
        fail(f"Give {MIN_PLAYERS} to {MAX_PLAYERS} names, not {len(names)}.")
    if len(set(names)) < len(names):
        fail("Two players have the same name. Give each their own.")
    if not all(name.strip() and name.isprintable() and len(name) <= MAX_NAME for name in names):
        fail(f"A name is 1 to {MAX_NAME} printable characters.")
    return names


def _narrate(console: Console, game: Game, event: events.Event) -> None:
    match event:
        case events.GameWon(player, turns, forfeit):
            _show(console, game)
            console.print(f"🏆 {victory(str(player), turns, forfeit)}")
        case events.GameEnded(cause):
            console.print(ending(cause))
        case _ if line := describe(event, str):
            console.print(line if isinstance(event, events.DiceRolled) else f"   {line}")


def _show(console: Console, game: Game) -> None:
    console.print(text_board(game))
    for player in game.players:
        held = "".join(POWER_UP_SYMBOLS[power_up] for power_up in player.held)
        console.print(f"{letter(player.token)} {player.id}: {player.square} {held}".strip())


def _ask(console: Console, game: Game) -> Command:
    _show(console, game)
    answers, hint = _offer_picks(console, game) if game.picks else _offer_rolls(game)
    answers["q"] = End()
    prompt = f"{game.current.id} ({hint}, q quits): "
    while True:
        try:
            answer = console.input(prompt, markup=False, emoji=False)
        except (EOFError, KeyboardInterrupt, RuntimeError):  # RuntimeError: stdin is closed.
            console.print()
            return End()
        if command := answers.get(answer.strip().lower()):
            return command
        if game.picks:
            console.print("That is not a pick. Type the number in brackets.")


def _offer_rolls(game: Game) -> tuple[dict[str, Command], str]:
    answers: dict[str, Command] = {"d" if roll.double else "": roll for roll in game.allowed_rolls}
    return answers, "Enter rolls, d doubles" if "d" in answers else "Enter rolls"


def _offer_picks(console: Console, game: Game) -> tuple[dict[str, Command], str]:
    rolls = {str(number): pick.roll for number, pick in enumerate(game.picks, 1)}
    for line in picks.lying_out(game):
        console.print(line.replace("**", ""))
    for number, pick in enumerate(game.picks, 1):
        console.print(f"[{number}] {picks.label(game, pick)}")
    if len(rolls) == 1:
        return {"": rolls["1"], **rolls}, "Enter moves"
    *others, last = rolls
    return {**rolls}, f"{', '.join(others)} or {last} picks"
