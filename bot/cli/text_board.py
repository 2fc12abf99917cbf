"""A board for the terminal."""

import math

from rich import box
from rich.table import Table
from rich.text import Text

from engine import Game, JumpKind, PowerUp

TOKEN_STYLES = ("red", "blue", "yellow", "green", "magenta", "cyan")
_JUMPS = {
    JumpKind.SNAKE: ("v", "red"),
    JumpKind.LADDER: ("^", "green"),
    JumpKind.CROCODILE: ("<", "red"),
    JumpKind.TRAMPOLINE: (">", "green"),
}
_POWER_UPS = {PowerUp.SHIELD: "+S", PowerUp.DOUBLE: "x2"}
_MOST_COLUMNS = 10


def letter(token: int) -> str:
    return "ABCDEF"[token]


def text_board(game: Game) -> Table:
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
        tokens = [(letter(token), f"bold reverse {TOKEN_STYLES[token]}") for token in here]
        return Text.assemble((str(square), "dim"), marks.get(square, ""), "\n", *tokens)

    caption = "^ ladder  v snake  > trampoline  < crocodile"
    grid = Table(box=box.SQUARE, show_header=False, padding=0, caption=caption)
    for _ in range(columns):
        grid.add_column(min_width=6, overflow="fold")
    for row in reversed(range(math.ceil(size / columns))):
        squares = range(row * columns + 1, (row + 1) * columns + 1)
        grid.add_row(*map(cell, reversed(squares) if row % 2 else squares))
    return grid
