"""When a race closes."""

import math

from bot.host.runtime.bot_time import HOUR, MINUTE
from storage.model.race import Race

# After the deadline, the runs under way go on until none has moved for a while.
QUIET_FOR = 20
LONGEST_OVERTIME = 2 * MINUTE

NIGHT_MINUTES = 5
# These two are counted from when a game night was due to open.
LATEST_START = 15 * MINUTE
LONGEST_NIGHT = 6 * HOUR


def cut_off(race: Race) -> float:
    """When a game night closes whatever its own clock says, by Discord's clock."""
    if race.starts_at is None:
        return math.inf
    return race.starts_at + (LATEST_START if race.awaits_card else LONGEST_NIGHT)


def closing_time(deadline: float, last_move: float | None) -> float:
    """`last_move` is the latest of any run that is still under way."""
    if last_move is None:
        return deadline
    return min(max(deadline, last_move + QUIET_FOR), deadline + LONGEST_OVERTIME)
