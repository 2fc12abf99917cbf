"""A game in the terminal, which is one more observer of the engine."""

import math

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from bot.text import picks
from bot.text.events import POWER_UP_SYMBOLS, describe
from bot.text.rules import ending, rules_lines, victory
from engine import (
    Game,
    Join,
    JumpKind,
    Phase,
    PowerUp,
    Referee,
    SeededRoller,
    Start,
    events,
)
from engine.commands import Command, End
from engine.strategy import sensible_roll

_TOKEN_STYLES = ("red", "blue", "yellow", "green", "magenta", "cyan")
_JUMPS = {
    JumpKind.SNAKE: ("v", "red"),
    JumpKind.LADDER: ("^", "green"),
    JumpKind.CROCODILE: ("<", "red"),
    JumpKind.TRAMPOLINE: (">", "green"),
}
_POWER_UPS = {PowerUp.SHIELD: "+S", PowerUp.DOUBLE: "x2"}
_MOST_COLUMNS = 10


def play_game(game: Game, names: list[str], seed: str, *, auto: bool) -> None:
    console = Console(markup=False, highlight=False, emoji=False)
    referee = Referee(game, SeededRoller(seed))
    referee.subscribe(lambda event: _narrate(console, referee.game, event))
    console.print("\n".join(rules_lines(game.rules)))
    for name in names:
        referee.play(Join(name))
    referee.play(Start())
    while referee.game.phase is Phase.PLAYING:
        referee.play(sensible_roll(referee.game) if auto else _ask(console, referee.game))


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
    console.print(_text_board(game))
    for player in game.players:
        held = "".join(POWER_UP_SYMBOLS[power_up] for power_up in player.held)
        console.print(f"{_letter(player.token)} {player.id}: {player.square} {held}".strip())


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


def _letter(token: int) -> str:
    return "ABCDEF"[token]


def _text_board(game: Game) -> Table:
    size = game.board.size
    columns = min(_MOST_COLUMNS, math.isqrt(size - 1) + 1)
    marks = {square: Text(_POWER_UPS[kind], "cyan") for square, kind in game.power_ups}
    for jump in game.board.jumps:
        sign, style = _JUMPS[jump.kind]
        marks[jump.start] = Text(f"{sign}{jump.end}", style)

    def cell(square: int) -> Text:
        if square > size:
            return Text()
        here = [player.token for player in game.players if player.square == square]
        tokens = [(_letter(token), f"bold reverse {_TOKEN_STYLES[token]}") for token in here]
        return Text.assemble((str(square), "dim"), marks.get(square, ""), "\n", *tokens)

    caption = "^ ladder  v snake  > trampoline  < crocodile"
    grid = Table(box=box.SQUARE, show_header=False, padding=0, caption=caption)
    for _ in range(columns):
        grid.add_column(min_width=6, overflow="fold")
    for row in reversed(range(math.ceil(size / columns))):
        squares = range(row * columns + 1, (row + 1) * columns + 1)
        grid.add_row(*map(cell, reversed(squares) if row % 2 else squares))
    return grid
