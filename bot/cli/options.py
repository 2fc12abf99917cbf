"""Options that several commands share."""

import os
import secrets
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from bot.cli.failing import fail, read_at_most
from engine import PRESET_NAMES, Board, Dice, Finish, preset

BOARD_HELP = f"A board file, or one of: {', '.join(PRESET_NAMES)}."


class DiceName(StrEnum):
    D6 = "d6"
    TWO_D6 = "2d6"
    D4 = "d4"
    D8 = "d8"
    D12 = "d12"
    D20 = "d20"

    @property
    def dice(self) -> Dice:
        return Dice.parse(self)


DiceOption = Annotated[DiceName, typer.Option(case_sensitive=False, help="The dice to roll.")]
FinishOption = Annotated[
    Finish, typer.Option(case_sensitive=False, help="What a roll past the last square does.")
]
SeedOption = Annotated[str | None, typer.Option(help="The same seed gives the same chance.")]


def seed_or_new(seed: str | None) -> str:
    return secrets.token_hex(8) if seed is None else ascii(seed)


def find_board(name: str, seed: str | None) -> Board:
    return find_reading(name, seed)[0]


def find_reading(name: str, seed: str | None) -> tuple[Board, tuple[str, ...]]:
    """The board, and what was skipped in its file."""
    from bot.boardfile import MAX_BYTES, read_file

    if name.lower() in PRESET_NAMES:
        return preset(name.lower(), seed_or_new(seed)), ()
    if not os.path.exists(name):  # noqa: PTH110 (Path.exists raises for a very long name)
        fail(f"{name[:100]} is no file, and none of: {', '.join(PRESET_NAMES)}.")
    return read_file(read_at_most(Path(name), MAX_BYTES))
