"""Power-ups and the squares that give them."""

from enum import StrEnum

from engine.board import Board
from engine.rollers import SeededRoller

MAX_HELD = 2
_SQUARES_PER_POWER_UP = 12


class PowerUp(StrEnum):
    SHIELD = "shield"
    DOUBLE = "double"


PowerUpSquares = tuple[tuple[int, PowerUp], ...]


def place_power_ups(board: Board) -> PowerUpSquares:
    """Spread power-ups over the squares that no jump touches.

    One layout always gets the same ones.
    """
    touched = {square for jump in board.jumps for square in (jump.start, jump.end)}
    free = [square for square in range(1, board.size) if square not in touched]
    if not free:
        return ()
    # A small board gets one of each, where it has the room.
    fewest = len(PowerUp) if len(free) >= _SQUARES_PER_POWER_UP else 1
    count = max(fewest, round(len(free) / _SQUARES_PER_POWER_UP))
    roller = SeededRoller(f"{board.size} {[(jump.start, jump.end) for jump in board.jumps]}")
    kinds = list(PowerUp)
    placed = []
    for n in range(count):
        stretch = free[n * len(free) // count : (n + 1) * len(free) // count]
        placed.append((stretch[roller.below(len(stretch), str(n))], kinds[n % len(kinds)]))
    return tuple(placed)
