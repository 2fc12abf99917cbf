"""Where seeds and dice come from. Tests hand in their own."""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from engine import Roller, SeededRoller


@dataclass(frozen=True)
class Chance:
    new_seed: Callable[[], str] = lambda: secrets.token_hex(32)
    roller: Callable[[str, str], Roller] = SeededRoller
